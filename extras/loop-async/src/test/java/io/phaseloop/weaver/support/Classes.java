package io.phaseloop.weaver.support;

import java.io.IOException;
import java.lang.reflect.Method;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** Class files, by the binary names of their classes. */
public record Classes(Map<String, byte[]> files) {
    static Classes in(Path folder) throws IOException {
        Map<String, byte[]> files = new TreeMap<>();
        try (Stream<Path> paths = Files.walk(folder)) {
            for (Path path :
                    paths.filter(each -> each.toString().endsWith(".class")).toList()) {
                String name = folder.relativize(path).toString().replace(".class", "");
                files.put(name.replace(folder.getFileSystem().getSeparator(), "."), Files.readAllBytes(path));
            }
        }
        return new Classes(files);
    }

    public static Object invoke(Method staticMethod) {
        try {
            return staticMethod.invoke(null);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError(staticMethod + " failed", e);
        }
    }

    public Classes map(UnaryOperator<byte[]> change) {
        Map<String, byte[]> changed = new TreeMap<>(files);
        changed.replaceAll((name, file) -> change.apply(file));
        return new Classes(changed);
    }

    public ClassLoader loader() {
        return new ClassLoader(Classes.class.getClassLoader()) {
            @Override
            protected Class<?> findClass(String name) throws ClassNotFoundException {
                byte[] file = files.get(name);
                return file == null ? super.findClass(name) : defineClass(name, file, 0, file.length);
            }
        };
    }
}
