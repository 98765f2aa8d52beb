package io.phaseloop.api;

import static org.objectweb.asm.Opcodes.ACC_FINAL;
import static org.objectweb.asm.Opcodes.ACC_PROTECTED;
import static org.objectweb.asm.Opcodes.ACC_PUBLIC;
import static org.objectweb.asm.Opcodes.ACC_SYNTHETIC;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.InnerClassNode;

/** Decides which types and members of a folder of class files another module can use. */
final class ApiListing {
    private final Map<String, ClassNode> types = new HashMap<>();

    private ApiListing() {}

    /** One line for each, sorted. */
    static List<String> of(Path classes) throws IOException {
        ApiListing listing = new ApiListing();
        try (Stream<Path> files = Files.walk(classes)) {
            for (Path file : files.filter(f -> f.toString().endsWith(".class")).toList()) {
                ClassNode type = new ClassNode();
                new ClassReader(Files.readAllBytes(file)).accept(type, ClassReader.SKIP_CODE);
                listing.types.put(type.name, type);
            }
        }
        return listing.types.values().stream()
                .filter(listing::isVisible)
                .flatMap(ApiListing::lines)
                .sorted()
                .toList();
    }

    private static Stream<String> lines(ClassNode type) {
        KotlinVisibility kotlin = new KotlinVisibility(type);
        Stream<String> fields = type.fields.stream()
                .filter(field -> isVisible(type, field.access) && kotlin.shows(field.name + ":" + field.desc))
                .map(field -> Declarations.of(type, field));
        Stream<String> methods = type.methods.stream()
                .filter(method -> kotlin.shows(method.name + method.desc))
                .filter(method ->
                        isVisible(type, kotlin.callsDirectly(method) ? method.access & ~ACC_SYNTHETIC : method.access))
                .map(method -> Declarations.of(type, method));
        return Stream.concat(Stream.of(Declarations.of(type, accessOf(type))), Stream.concat(fields, methods));
    }

    private boolean isVisible(ClassNode type) {
        if (!new KotlinVisibility(type).showsType()) {
            return false;
        }
        InnerClassNode nesting = nestingOf(type).orElse(null);
        if (nesting == null) {
            return (type.access & (ACC_PUBLIC | ACC_SYNTHETIC)) == ACC_PUBLIC && isExported(type.name);
        }
        ClassNode outer = types.get(nesting.outerName);
        return outer != null && isVisible(outer, nesting.access) && isVisible(outer);
    }

    private static boolean isVisible(ClassNode owner, int access) {
        int open = (owner.access & ACC_FINAL) == 0 ? ACC_PUBLIC | ACC_PROTECTED : ACC_PUBLIC;
        return (access & open) != 0 && (access & ACC_SYNTHETIC) == 0;
    }

    private boolean isExported(String typeName) {
        ClassNode descriptor = types.get("module-info");
        if (descriptor == null) {
            return !typeName.contains("/internal/");
        }
        String inPackage = typeName.substring(0, typeName.lastIndexOf('/'));
        return Declarations.all(descriptor.module.exports)
                .anyMatch(export -> export.packaze.equals(inPackage) && export.modules.isEmpty());
    }

    private static int accessOf(ClassNode type) {
        return nestingOf(type).map(nesting -> nesting.access).orElse(type.access);
    }

    private static Optional<InnerClassNode> nestingOf(ClassNode type) {
        return type.innerClasses.stream()
                .filter(inner -> inner.name.equals(type.name))
                .findFirst();
    }
}
