package io.phaseloop.outside;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.abort;

import io.phaseloop.PhaseLoop;
import io.phaseloop.diagnostics.Trace;
import io.phaseloop.diagnostics.TraceRecorder;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs the page's script in headless Chromium. Skipped where {@code chromium} is not on the path. */
@Tag("thorough")
class TracePageInChromiumTest {
    private static final String CHIP = "class=\"chip";
    private static final String ARROWHEAD = "5 -3.5L";

    @TempDir
    Path folder;

    @Test
    void drawsAChipPerCallbackAndAnArrowPerCauseWithLabelsAsText() throws Exception {
        String page = render(3, "</script><b>&amp;");

        assertThat(count(page, CHIP)).isEqualTo(4);
        assertThat(count(page, ARROWHEAD)).isEqualTo(3);
        assertThat(count(page, ">&lt;/script&gt;&lt;b&gt;&amp;amp;</span>")).isEqualTo(3);
        assertThat(page).doesNotContain("<b>");
    }

    @Test
    void drawsOnlyTheRowsInViewOfALongTrace() throws Exception {
        String page = render(10_004, "link");

        assertThat(page).contains("10,000 callbacks, after 5 earlier ones not kept");
        assertThat(count(page, CHIP)).isBetween(10L, 100L);
    }

    /** The document, once its script has run. */
    private String render(int ticks, String label) throws Exception {
        TraceRecorder recorder = new TraceRecorder();
        PhaseLoop.builder().listener(recorder).run(loop -> {
            for (int i = 0; i < ticks; i++) {
                loop.nextTick(() -> Trace.label(label));
            }
        });
        List<String> command = new ArrayList<>(List.of(
                chromium().toString(),
                "--headless",
                "--disable-gpu",
                "--disable-quic",
                "--no-first-run",
                "--disable-background-networking",
                "--disable-component-update",
                "--disable-sync",
                "--user-data-dir=" + folder.resolve("profile"),
                "--dump-dom",
                recorder.trace().saveHtml(folder.resolve("trace.html")).toUri().toString()));
        if (System.getProperty("user.name").equals("root")) {
            command.add("--no-sandbox");
        }
        Path document = folder.resolve("document.html");
        Process browser = new ProcessBuilder(command)
                .redirectOutput(document.toFile())
                .redirectError(ProcessBuilder.Redirect.DISCARD)
                .start();
        try {
            assertThat(browser.waitFor()).isZero();
        } finally {
            browser.destroy();
        }
        return Files.readString(document);
    }

    private static Path chromium() {
        return Pattern.compile(File.pathSeparator)
                .splitAsStream(System.getenv("PATH"))
                .map(directory -> Path.of(directory, "chromium"))
                .filter(Files::isExecutable)
                .findFirst()
                .orElseGet(() -> abort("chromium is not on the path"));
    }

    private static long count(String text, String part) {
        return Pattern.compile(part, Pattern.LITERAL).matcher(text).results().count();
    }
}
