package io.phaseloop.reactor;

import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import reactor.core.Disposable;
import reactor.core.Scannable.Attr;
import reactor.core.scheduler.Scheduler;

/** The answers that Reactor's own schedulers and hops give to a scan. */
final class Scans {
    private Scans() {}

    static @Nullable Object ofScheduler(Disposable schedulerOrWorker, Attr<?> key) {
        if (Attr.TERMINATED.equals(key) || Attr.CANCELLED.equals(key)) {
            return schedulerOrWorker.isDisposed();
        }
        return Attr.NAME.equals(key) ? schedulerOrWorker.toString() : null;
    }

    static @Nullable Object ofHop(Scheduler scheduler, Attr<?> key, Function<Attr<?>, @Nullable Object> otherwise) {
        if (Attr.RUN_ON.equals(key)) {
            return scheduler;
        }
        return Attr.RUN_STYLE.equals(key) ? Attr.RunStyle.ASYNC : otherwise.apply(key);
    }
}
