package io.phaseloop.manual;

import static io.phaseloop.Async.async;
import static io.phaseloop.Async.await;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.phaseloop.Promise;
import io.phaseloop.test.NodeRecording;
import io.phaseloop.test.RaceExplorer;
import java.nio.file.Path;
import java.util.Locale;
import org.junit.jupiter.api.Test;

class CheckingAPortPageTest {
    private final String page = Manual.read(Manual.README.resolveSibling("docs/checking-a-port.md"));
    private boolean planted;

    // snippet
    @Test
    void matchesItsOriginal() {
        new RaceExplorer().assertMatches(NodeRecording.resource("originals/profile.recording"), (driver, log) -> {
            loadProfile().thenRun(() -> log.record("loaded"));
            driver.loop().nextTick(() -> log.record("tick"));
        });
    }
    // end snippet

    @Test
    void pageShowsTheFailureOfAnExtraThen() {
        planted = true;

        assertThatThrownBy(this::matchesItsOriginal)
                .satisfies(failure -> assertThat(withoutLines(page)).contains(withoutLines(failure.getMessage())));
    }

    @Test
    void pageShowsTheOriginalAndItsRecording() {
        String original = Manual.read(Path.of("src/test/resources/originals/profile.js"));

        assertThat(page)
                .contains(original.replaceFirst("'.*/phaseloop-mark", "'./phaseloop-mark"))
                .contains(Manual.read(Path.of("src/test/resources/originals/profile.recording")));
    }

    private Promise<String> loadProfile() {
        Promise<String> profile = async(() -> await(Promise.resolve("ada")).toUpperCase(Locale.ROOT));
        return planted ? profile.then(same -> same) : profile;
    }

    private static String withoutLines(String text) {
        return text.replaceAll("\\w+\\.java:\\d+", "");
    }
}
