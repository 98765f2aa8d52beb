package io.phaseloop.diagnostics;

import io.phaseloop.CallbackRun;
import io.phaseloop.internal.Fields;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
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
    private static final ThreadLocal<OpenRecordings> OPEN = ThreadLocal.withInitial(OpenRecordings::new);
    private static final VarHandle DURATION =
            Fields.find(MethodHandles.lookup(), Recording.class, "durationNanos", long.class);

    private final CallbackRun run;
    private @Nullable Recording outer;
    private boolean labelIsCut;
    private volatile @Nullable String label;

    /** The recorder's lock publishes the first value, and a release the second. */
    @SuppressWarnings({"FieldCanBeFinal", "UnusedVariable"}) // Used through DURATION.
    private long durationNanos = RUNNING;

    private Recording(CallbackRun run, @Nullable Recording outer) {
        this.run = run;
        this.outer = outer;
    }

    static OpenRecordings onThisThread() {
        return OPEN.get();
    }

    /** Labels every recorder's recording of the callback that is running on this thread. */
    static void labelCurrent(String text) {
        Recording innermost = onThisThread().innermost;
        for (Recording open = innermost;
                innermost != null && open != null && open.isOf(innermost.run);
                open = open.outer) {
            open.addLabel(text);
        }
    }

    @SuppressWarnings("ReferenceEquality")
    private boolean isOf(CallbackRun other) {
        return run == other;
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
        long nanos = (long) DURATION.getAcquire(this);
        return new TraceEntry(
                run.serial(),
                run.iteration(),
                run.phase(),
                Duration.ofNanos(run.startNanos() - loopStartNanos),
                nanos == RUNNING ? null : Duration.ofNanos(nanos),
                label,
                run.origin());
    }

    /** One thread's stack. */
    static final class OpenRecordings {
        private @Nullable Recording innermost;

        Recording open(CallbackRun run) {
            innermost = new Recording(run, innermost);
            return innermost;
        }

        /** Ends every recorder's recording of the run. */
        void close(CallbackRun run, long endNanos) {
            for (Recording open = innermost; open != null && open.isOf(run); open = innermost) {
                DURATION.setRelease(open, endNanos - run.startNanos());
                innermost = open.outer;
                open.outer = null;
            }
        }
    }
}
