package io.phaseloop.manual;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;

import io.phaseloop.examples.Printed;
import io.phaseloop.manual.Manual.Block;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Keeps the manual from rotting: each block of code on a page is a marked region of code that a test runs. */
class ManualTest {
    private static final Pattern SNIPPET = Pattern.compile("(?ms)^ *// snippet$(.*?)^ *// end snippet$");
    private static final Pattern LOCAL_LINK = Pattern.compile("]\\((?!https?:|#)([^)#]+)");

    @Test
    void readmesFirstProgramCompilesAndPrintsWhatTheReadmeSays(@TempDir Path folder) throws Exception {
        List<Block> blocks = Manual.blocks(Manual.README);
        Block program = firstProgram();
        Path source = Files.writeString(folder.resolve("Hello.java"), program.text());
        assertThat(ToolProvider.getSystemJavaCompiler().run(null, null, null, "-proc:none", source.toString()))
                .isZero();
        try (URLClassLoader loader = new URLClassLoader(
                new URL[] {folder.toUri().toURL()}, getClass().getClassLoader())) {
            var main = loader.loadClass("Hello").getMethod("main", String[].class);
            assertThat(Printed.by(() -> main.invoke(null, (Object) new String[0])))
                    .isEqualTo(blocks.get(blocks.indexOf(program) + 1)
                            .text()
                            .lines()
                            .toList());
        }
    }

    @Test
    void everyOtherBlockOfCodeIsASnippetOfTestedCode() {
        Set<String> tested = Stream.of(".java", ".kt")
                .flatMap(ending -> Manual.filesUnder("src", ending).stream())
                .flatMap(file -> SNIPPET.matcher(Manual.read(file)).results())
                .map(snippet -> withoutLayout(snippet.group(1)))
                .collect(toSet());
        assertThat(Manual.pages().stream().flatMap(page -> Manual.blocks(page).stream()))
                .filteredOn(
                        block -> Set.of("java", "kotlin").contains(block.language()) && !block.equals(firstProgram()))
                .isNotEmpty()
                .filteredOn(block -> !tested.contains(withoutLayout(block.text())))
                .isEmpty();
    }

    @Test
    void everyLinkWithinTheProjectLeadsToAFile() {
        for (Path page : Manual.pages()) {
            LOCAL_LINK
                    .matcher(Manual.read(page))
                    .results()
                    .forEach(link -> assertThat(page.resolveSibling(link.group(1)))
                            .as("link on %s", page)
                            .exists());
        }
    }

    private static Block firstProgram() {
        return Manual.blocks(Manual.README).stream()
                .filter(block -> block.language().equals("java"))
                .findFirst()
                .orElseThrow();
    }

    private static String withoutLayout(String code) {
        return code.lines().map(String::strip).filter(line -> !line.isEmpty()).collect(joining("\n"));
    }
}
