package io.phaseloop.examples;

import io.phaseloop.PhaseLoop;
import io.phaseloop.VirtualClock;
import io.phaseloop.diagnostics.Trace;
import io.phaseloop.diagnostics.TraceRecorder;
import java.io.IOException;
import java.nio.file.Path;

/** Records the {@link Tour}'s plain-Java program, prints the table, and saves the page to the file given, if any. */
public final class TraceTheTour {
    private TraceTheTour() {}

    public static void main(String[] args) throws IOException {
        TraceRecorder recorder = new TraceRecorder();
        PhaseLoop.builder()
                .name("tour")
                .clock(new VirtualClock())
                .listener(recorder)
                .run(loop -> Tour.plainJava(loop, Trace::label));

        Trace trace = recorder.trace();
        System.out.println(trace);
        System.out.println("Saved " + trace.saveHtml(Path.of(args.length > 0 ? args[0] : "target/tour-trace.html")));
    }
}
