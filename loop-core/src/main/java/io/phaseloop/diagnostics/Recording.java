package io.phaseloop.diagnostics;

import io.phaseloop.CallbackRun;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * One callback as one recorder sees it. While it runs it is on its thread's stack of open recordings, which is how a
 * label finds it with no loop or recorder at hand.
 *
 * <p>Loop thread only, except {@link #toEntry}.
 */
final class Recording {
    private static final int LONGEST_LABEL = 200;
    private static final long RUNNING = -1;
    private static final ThreadLocal<@Nullable Recording> INNERMOST = new ThreadLocal<>();

    private final CallbackRun run;
    private @Nullable Recording outer;
    private boolean labelIsCut;
    private volatile @Nullable String label;
    private volatile long durationNanos = RUNNING;

    private Recording(CallbackRun run, @Nullable Recording outer) {
        this.run = run;
        this.outer = outer;
    }

    static Recording open(CallbackRun run) {
        Recording recording = new Recording(run, INNERMOST.get());
        INNERMOST.set(recording);
        return recording;
    }

    /** Ends every recorder's recording of the run. */
    static void close(CallbackRun run, long endNanos) {
        for (Recording open = INNERMOST.get(); open != null && open.run.equals(run); open = INNERMOST.get()) {
            open.durationNanos = endNanos - run.startNanos();
            INNERMOST.set(open.outer);
            open.outer = null;
        }
    }

    /** Labels every recorder's recording of the callback that is running on this thread. */
    static void labelCurrent(String text) {
        Recording innermost = INNERMOST.get();
        for (Recording open = innermost;
                innermost != null && open != null && open.run.equals(innermost.run);
                open = open.outer) {
            open.addLabel(text);
        }
    }

    private void addLabel(String text) {
        if (!labelIsCut) {
            String joined = label == null ? text : label + ", " + text;
            labelIsCut = joined.length() > LONGEST_LABEL;
            label = labelIsCut ? cut(joined) : joined;
        }
    }

    private static String cut(String text) {
        boolean splitsPair = Character.isHighSurrogate(text.charAt(LONGEST_LABEL - 1));
        return text.substring(0, splitsPair ? LONGEST_LABEL - 1 : LONGEST_LABEL) + "…";
    }

    /** Any thread. */
    TraceEntry toEntry(long loopStartNanos) {
        long nanos = durationNanos;
        return new TraceEntry(
                run.serial(),
                run.iteration(),
                run.phase(),
                Duration.ofNanos(run.startNanos() - loopStartNanos),
                nanos == RUNNING ? null : Duration.ofNanos(nanos),
                label,
                run.origin());
    }
}
