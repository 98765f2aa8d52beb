package io.phaseloop.internal.run;

import io.phaseloop.CallbackRun;
import io.phaseloop.LoopListener;
import io.phaseloop.Origin;
import io.phaseloop.internal.CallSites;
import io.phaseloop.internal.thread.LoopThread;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Tells a loop's listeners of its callbacks, and knows which is running. Loop thread only, unless noted. */
public final class Listeners {
    private final List<LoopListener> listeners;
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
        this.listeners = List.copyOf(listeners);
        this.thread = thread;
        this.runner = runner;
        this.errors = errors;
        this.activity = activity;
        this.time = time;
    }

    /** Any thread. */
    public boolean exist() {
        return !listeners.isEmpty();
    }

    public void beforePoll(boolean idle) {
        tell(listener -> listener.beforePoll(idle));
        runner.checkpoint();
    }

    /** Any thread. A callback is being scheduled. The fallback is the site if only library code is on the stack. */
    Origin scheduled(String kind, @Nullable StackTraceElement fallback) {
        boolean inLoop = thread.inLoop();
        StackTraceElement site = CallSites.nearest();
        if (site == null) {
            site = fallback;
        }
        if (site == null && inLoop && current != null) {
            site = current.origin().site();
        }
        Origin origin = new Origin(kind, site, inLoop ? cause() : 0);
        tell(listener -> listener.onSchedule(origin));
        return origin;
    }

    /** The origin of a callback that was registered earlier, and that the one running now queues. */
    Origin queued(Origin registered) {
        return new Origin(registered.kind(), registered.site(), cause());
    }

    void run(Origin origin, Runnable callback) {
        CallbackRun outer = current;
        CallbackRun run = new CallbackRun(++lastSerial, activity.iterations(), runner.phase(), time.nanoTime(), origin);
        current = run;
        tell(listener -> listener.beforeCallback(run));
        try {
            callback.run();
        } finally {
            long end = time.nanoTime();
            tell(listener -> listener.afterCallback(run, end));
            current = outer;
        }
    }

    private long cause() {
        return current == null ? 0 : current.serial();
    }

    private void tell(Consumer<LoopListener> notice) {
        for (LoopListener listener : listeners) {
            errors.guard(() -> notice.accept(listener));
        }
    }
}
