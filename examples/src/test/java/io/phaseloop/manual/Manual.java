package io.phaseloop.manual;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The project's pages, and the code blocks on them. Tests run in the folder of this module. */
final class Manual {
    static final Path README = Path.of("../README.md");

    private static final Pattern BLOCK = Pattern.compile("(?ms)^```(\\w*)\\n(.*?)^```$");

    record Block(Path page, String language, String text) {}

    private Manual() {}

    static List<Path> pages() {
        return Stream.concat(Stream.of(README, Path.of("../CONTRIBUTING.md")), filesUnder("../docs", ".md").stream())
                .toList();
    }

    static List<Block> blocks(Path page) {
        return BLOCK.matcher(read(page))
                .results()
                .map(block -> new Block(page, block.group(1), block.group(2)))
                .toList();
    }

    static List<Path> filesUnder(String folder, String ending) {
        try (Stream<Path> files = Files.walk(Path.of(folder))) {
            return files.filter(file -> file.toString().endsWith(ending))
                    .sorted()
                    .toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static String read(Path file) {
        try {
            return Files.readString(file).replace("\r\n", "\n");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
