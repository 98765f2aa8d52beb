package io.phaseloop;

import java.util.ArrayList;
import java.util.List;

/** The listeners that hear that the loop has run dry. They run as one callback, with one drain after them all. */
final class BeforeExit {
    private final Engine engine;
    private final CallbackRunner runner;
    private final List<Listener> listeners = new ArrayList<>();

    BeforeExit(Engine engine, CallbackRunner runner) {
        this.engine = engine;
        this.runner = runner;
    }

    Registration add(Runnable callback, boolean once) {
        Listener listener = new Listener(callback, once);
        listeners.add(listener);
        return listener;
    }

    void run() {
        for (Listener listener : List.copyOf(listeners)) {
            if (listener.once) {
                listener.close();
            }
            runner.invoke(listener.callback);
        }
        runner.drain();
    }

    private final class Listener implements Registration {
        private final Runnable callback;
        private final boolean once;

        Listener(Runnable callback, boolean once) {
            this.callback = callback;
            this.once = once;
        }

        @Override
        public void close() {
            engine.runOrDeliver(() -> listeners.remove(this));
        }
    }
}
