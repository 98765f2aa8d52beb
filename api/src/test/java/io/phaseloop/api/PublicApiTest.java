package io.phaseloop.api;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class PublicApiTest {
    private static final Path ROOT = Path.of("..");

    static List<PublishedModule> modules() throws IOException {
        return PublishedModule.allUnder(ROOT);
    }

    @ParameterizedTest
    @MethodSource("modules")
    void compiledApiIsTheOneInTheFile(PublishedModule module) throws IOException {
        List<String> compiled = module.api();
        List<String> recorded = Files.exists(module.apiFile()) ? Files.readAllLines(module.apiFile()) : List.of();
        assertThat(compiled)
                .withFailMessage(() -> "The API of %s has changed. If that is meant, run: %s%n%s"
                        .formatted(module, Rewrite.COMMAND, changes(recorded, compiled)))
                .isEqualTo(recorded);
    }

    @Test
    void everyFileBelongsToAPublishedModule() throws IOException {
        try (Stream<Path> files = Files.list(ROOT.resolve("api"))) {
            assertThat(files.filter(file -> file.toString().endsWith(".txt")))
                    .containsExactlyInAnyOrderElementsOf(
                            modules().stream().map(PublishedModule::apiFile).toList());
        }
    }

    @Test
    void listingHasWhatUsersCanCallAndNothingElse() throws IOException {
        assertThat(String.join("\n", ApiListing.of(ROOT.resolve("loop-core/target/classes"))))
                .contains("io.phaseloop.AsyncLocal#get(): T [nullable result]", "#listenerAdded(", "Promise$Executor")
                .doesNotContain("\nio.phaseloop.internal.", "ListenerList");
        assertThat(String.join("\n", ApiListing.of(ROOT.resolve("loop-coroutines/target/classes"))))
                .contains("#withAbortSignal<")
                .doesNotContain("HoldingJob", "access$", "$loop_coroutines");
    }

    private static String changes(List<String> before, List<String> after) {
        Stream<String> removed = before.stream().filter(line -> !after.contains(line));
        Stream<String> added = after.stream().filter(line -> !before.contains(line));
        return String.join(
                "\n",
                Stream.concat(removed.map(line -> "- " + line), added.map(line -> "+ " + line))
                        .toList());
    }
}
