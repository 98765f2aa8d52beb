package io.phaseloop.spi;

import io.phaseloop.AbortException;
import io.phaseloop.AbortSignal;
import io.phaseloop.Registration;
import java.util.function.Consumer;

/** Listens to an {@link AbortSignal} from any thread. */
public final class AbortWatch implements Registration {
    private final LoopPort port;
    private volatile boolean closed;

    /** Loop thread only. */
    private Registration listening = () -> {};

    private AbortWatch(LoopPort port) {
        this.port = port;
    }

    /** Calls the listener inside the abort or, if that has happened already, as soon as this is known. */
    public static Registration listen(AbortSignal signal, Consumer<? super AbortException> listener) {
        AbortWatch watch = new AbortWatch(LoopPort.of(signal.loop()));
        if (signal.aborted()) {
            listener.accept(new AbortException(signal.reason()));
        } else {
            watch.port.runOrDeliver(() -> watch.attach(signal, listener));
        }
        return watch;
    }

    private void attach(AbortSignal signal, Consumer<? super AbortException> listener) {
        if (closed) {
            return;
        }
        if (signal.aborted()) {
            listener.accept(new AbortException(signal.reason()));
        } else {
            listening = signal.onAbort(reason -> listener.accept(new AbortException(reason)));
        }
    }

    @Override
    public void close() {
        closed = true;
        port.runOrDeliver(() -> listening.close());
    }
}
