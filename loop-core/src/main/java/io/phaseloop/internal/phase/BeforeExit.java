package io.phaseloop.internal.phase;

import io.phaseloop.Registration;
import io.phaseloop.internal.run.CallbackRunner;
import io.phaseloop.internal.thread.LoopThread;
import java.util.ArrayList;
import java.util.List;

/** The listeners that hear that the loop has run dry. They run as one callback, with one drain after them all. */
public final class BeforeExit {
    private final LoopThread thread;
    private final CallbackRunner runner;
    private final List<Listener> listeners = new ArrayList<>();

    public BeforeExit(LoopThread thread, CallbackRunner runner) {
        this.thread = thread;
        this.runner = runner;
    }

    public Registration add(Runnable callback, boolean once) {
        Listener listener = new Listener(callback, once);
        listeners.add(listener);
        return listener;
    }

    public void run() {
        for (Listener listener : List.copyOf(listeners)) {
            if (listener.once) {
                listeners.remove(listener);
            }
            if (!listener.closedElsewhere) {
                runner.invoke(listener.callback);
            }
        }
        runner.drain();
    }

    private final class Listener implements Registration {
        private final Runnable callback;
        private final boolean once;
        private volatile boolean closedElsewhere;

        Listener(Runnable callback, boolean once) {
            this.callback = callback;
            this.once = once;
        }

        @Override
        public void close() {
            if (!thread.inLoop()) {
                closedElsewhere = true;
            }
            thread.runOrDeliver(() -> listeners.remove(this));
        }
    }
}
