package io.phaseloop.weaver.support;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.phaseloop.Async;
import io.phaseloop.weaver.WeavingProcessor;
import java.io.File;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.annotation.processing.Processor;
import javax.tools.DiagnosticCollector;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileObject;
import javax.tools.StandardJavaFileManager;
import javax.tools.ToolProvider;
import org.eclipse.jdt.core.compiler.batch.BatchCompiler;
import org.jctools.queues.MessagePassingQueue;
import org.jspecify.annotations.Nullable;

/**
 * One run of javac, on sources that are given by their paths without {@code .java}.
 *
 * @param messages each as {@code KIND line: text}
 */
public record Compilation(boolean succeeded, List<String> messages, Path output) {
    /** loop-core and what it needs. */
    public static final String CORE = pathOf(Async.class, Nullable.class, MessagePassingQueue.class);

    private static final String CLASS_PATH = CORE + File.pathSeparator + pathOf(Compilation.class);

    public static Compilation withProcessor(Path folder, Map<String, String> sources, String... options)
            throws IOException {
        return with(List.of(new WeavingProcessor()), folder, sources, options);
    }

    public static Compilation plain(Path folder, Map<String, String> sources) throws IOException {
        return with(List.of(), folder, sources, "-proc:none");
    }

    public static Compilation with(
            List<Processor> processors, Path folder, Map<String, String> sources, String... options)
            throws IOException {
        Path output = Files.createTempDirectory(folder, "classes");
        JavaCompiler javac = ToolProvider.getSystemJavaCompiler();
        DiagnosticCollector<JavaFileObject> diagnostics = new DiagnosticCollector<>();
        List<String> arguments = new ArrayList<>(List.of("-d", output.toString(), "-cp", CLASS_PATH));
        arguments.addAll(List.of(options));
        try (StandardJavaFileManager files = javac.getStandardFileManager(null, Locale.ROOT, UTF_8)) {
            var units = files.getJavaFileObjectsFromPaths(write(folder, sources));
            var task = javac.getTask(null, files, diagnostics, arguments, null, units);
            task.setProcessors(processors);
            boolean succeeded = task.call();
            List<String> messages = diagnostics.getDiagnostics().stream()
                    .map(each -> each.getKind() + " " + each.getLineNumber() + ": " + each.getMessage(Locale.ROOT))
                    .toList();
            return new Compilation(succeeded, messages, output);
        }
    }

    /** As an IDE that has its own compiler would: unwoven, with all debug information. */
    public static Classes withEclipse(Path folder, Map<String, String> sources) throws IOException {
        Path output = Files.createTempDirectory(folder, "classes");
        List<String> arguments = new ArrayList<>(
                List.of("-17", "-g", "-nowarn", "-proc:none", "-d", output.toString(), "-cp", CLASS_PATH));
        write(folder, sources).forEach(source -> arguments.add(source.toString()));
        StringWriter printed = new StringWriter();
        PrintWriter writer = new PrintWriter(printed);
        assertThat(BatchCompiler.compile(arguments.toArray(String[]::new), writer, writer, null))
                .as(printed::toString)
                .isTrue();
        return Classes.in(output);
    }

    /** A class path with the folders or jars of these classes. */
    public static String pathOf(Class<?>... classes) {
        return Stream.of(classes).map(Compilation::locationOf).collect(Collectors.joining(File.pathSeparator));
    }

    public Classes classes() throws IOException {
        assertThat(succeeded).as(messages::toString).isTrue();
        return Classes.in(output);
    }

    private static String locationOf(Class<?> type) {
        try {
            return Path.of(type.getProtectionDomain()
                            .getCodeSource()
                            .getLocation()
                            .toURI())
                    .toString();
        } catch (URISyntaxException e) {
            throw new IllegalStateException(e);
        }
    }

    private static List<Path> write(Path folder, Map<String, String> sources) throws IOException {
        List<Path> paths = new ArrayList<>();
        for (var source : sources.entrySet()) {
            Path path = folder.resolve("sources").resolve(source.getKey() + ".java");
            Files.createDirectories(path.getParent());
            paths.add(Files.writeString(path, source.getValue()));
        }
        return paths;
    }
}
