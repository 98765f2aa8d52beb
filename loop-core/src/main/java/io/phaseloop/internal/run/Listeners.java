package io.phaseloop.internal.run;

import io.phaseloop.CallbackRun;
import io.phaseloop.LoopListener;
import io.phaseloop.Origin;
import io.phaseloop.internal.CallSites;
import io.phaseloop.internal.thread.LoopThread;
import java.util.List;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Tells a loop's listeners of its callbacks, and knows which is running. Loop thread only, unless noted. */
public final class Listeners {
    private final LoopListener[] listeners;
    private final SiteSampling sampling = new SiteSampling();
    private final LoopThread thread;
    private final CallbackRunner runner;
    private final ErrorPolicy errors;
    private final Activity activity;
    private final Time time;

    private @Nullable CallbackRun current;
    private long lastSerial;

    public Listeners(
            List<LoopListener> listeners,
            LoopThread thread,
            CallbackRunner runner,
            ErrorPolicy errors,
            Activity activity,
            Time time) {
        this.listeners = listeners.toArray(LoopListener[]::new);
        this.thread = thread;
        this.runner = runner;
        this.errors = errors;
        this.activity = activity;
        this.time = time;
    }

    /** Any thread. */
    public boolean exist() {
        return listeners.length > 0;
    }

    public void beforePoll(boolean idle) {
        tell(LoopListener::beforePoll, idle);
        runner.checkpoint();
    }

    /** Any thread. A callback is being scheduled. The fallback is the site if only library code is on the stack. */
    Origin scheduled(String kind, @Nullable StackTraceElement fallback) {
        boolean inLoop = thread.inLoop();
        Origin origin =
                new Origin(kind, !inLoop || sampling.takes(kind) ? site(fallback, inLoop) : null, inLoop ? cause() : 0);
        tell(LoopListener::onSchedule, origin);
        return origin;
    }

    private @Nullable StackTraceElement site(@Nullable StackTraceElement fallback, boolean inLoop) {
        StackTraceElement site = CallSites.nearest();
        if (site == null) {
            site = fallback;
        }
        return site == null && inLoop && current != null ? current.origin().site() : site;
    }

    /** Any thread. The user's line that is calling, if a listener wants it. */
    public @Nullable StackTraceElement callSite() {
        return exist() && (!thread.inLoop() || sampling.takes("callSite")) ? CallSites.nearest() : null;
    }

    public void sampleSitesAfter(int calls) {
        sampling.sampleAfter(calls);
    }

    public boolean hasSkippedSites() {
        return sampling.hasSkipped();
    }

    /** The origin of a callback that was registered earlier, and that the one running now queues. */
    Origin queued(Origin registered) {
        return new Origin(registered.kind(), registered.site(), cause());
    }

    void run(Origin origin, Runnable callback) {
        CallbackRun outer = current;
        CallbackRun run = new CallbackRun(++lastSerial, activity.iterations(), runner.phase(), time.nanoTime(), origin);
        current = run;
        tell(LoopListener::beforeCallback, run);
        try {
            callback.run();
        } finally {
            long end = time.nanoTime();
            tell((listener, ended) -> listener.afterCallback(ended, end), run);
            current = outer;
        }
    }

    private long cause() {
        return current == null ? 0 : current.serial();
    }

    private <T> void tell(BiConsumer<LoopListener, T> notice, T news) {
        for (LoopListener listener : listeners) {
            try {
                notice.accept(listener, news);
            } catch (Throwable failure) {
                errors.report(failure);
            }
        }
    }
}
