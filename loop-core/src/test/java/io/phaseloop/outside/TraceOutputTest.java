package io.phaseloop.outside;

import static io.phaseloop.diagnostics.Trace.label;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.phaseloop.PhaseLoop;
import io.phaseloop.VirtualClock;
import io.phaseloop.diagnostics.Trace;
import io.phaseloop.diagnostics.TraceRecorder;
import io.phaseloop.function.CheckedConsumer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TraceOutputTest {
    private static final String DATA_START = "<script id=\"data\" type=\"application/json\">";

    private final VirtualClock clock = new VirtualClock();

    @Test
    void tableHasOneAlignedLinePerCallback() {
        Trace trace = trace("orders", loop -> {
            loop.setTimeout(() -> label("late"), 1_000);
            loop.nextTick(() -> clock.busy(Duration.ofNanos(1_020_000)));
        });

        assertThat(trace.toString().replaceAll(":\\d\\d", ":NN")).isEqualTo("""
                #  iter  phase        at ms  took ms  cause  scheduled by  site                     label
                1     0  main         0.000    0.000         main          TraceOutputTest.java:NN
                2     0  nextTick     0.000    1.020     #1  nextTick      TraceOutputTest.java:NN
                3     1  timers    1000.000    0.000     #1  setTimeout    TraceOutputTest.java:NN  late""");
    }

    @Test
    void tableSpellsOutWhatWouldBreakALineOrSteerATerminal() {
        String awkward = "a\nb\r\t" + new String(new char[] {0x1b, 0x85, 0x2028, 0x202e, 0x2066, 0xd800}) + " é 👩‍💻";

        assertThat(trace("orders", loop -> label(awkward)).toString())
                .hasLineCount(2)
                .endsWith("a\\nb\\r\\t\\u001b\\u0085\\u2028\\u202e\\u2066\\ud800 é 👩‍💻");
    }

    @ParameterizedTest
    @ValueSource(strings = {"</script><b>", "<!--<script>", "\"]]}\\", "/*SCRIPT*/ /*STYLE*/ /*DATA*/ $1", "&lt; é😀"})
    void usersTextReachesThePageOnlyAsAJsonStringWithNoMarkup(String text) {
        String page = trace(text, loop -> label(text)).toHtml();
        String data = dataOf(page);
        String plainPage = trace("plain", loop -> {}).toHtml();

        assertThat(page.replace(data, "")).isEqualTo(plainPage.replace(dataOf(plainPage), ""));
        assertThat(data).doesNotContain("<", ">", "&");
        assertThat(data.split("\"", -1))
                .filteredOn(part -> unescape(part).equals(text))
                .hasSize(2);
    }

    @Test
    void pageRefersToNothingOutsideItselfAndParsesNoTextAsMarkup() {
        assertThat(new TraceRecorder().trace().toHtml())
                .contains("default-src 'none'", "\"rows\":[")
                .doesNotContain("http:", "https:", "src=", "href=", "url(", "innerHTML", "insertAdjacentHTML");
    }

    @Test
    void savingMakesTheFolder(@TempDir Path folder) throws Exception {
        Trace trace = trace("orders", loop -> label("half a pair: " + (char) 0xd800));
        Path file = folder.resolve("traces/today/orders.html");

        assertThat(trace.saveHtml(file)).isEqualTo(file).content(UTF_8).isEqualTo(trace.toHtml());
    }

    private Trace trace(String loopName, CheckedConsumer<PhaseLoop> main) {
        TraceRecorder recorder = new TraceRecorder();
        PhaseLoop.builder().name(loopName).clock(clock).listener(recorder).run(main);
        return recorder.trace();
    }

    private static String dataOf(String page) {
        int start = page.indexOf(DATA_START) + DATA_START.length();
        return page.substring(start, page.indexOf("</script>", start));
    }

    private static String unescape(String json) {
        return Pattern.compile("\\\\u(....)")
                .matcher(json)
                .replaceAll(escape ->
                        Matcher.quoteReplacement(Character.toString((char) Integer.parseInt(escape.group(1), 16))));
    }
}
