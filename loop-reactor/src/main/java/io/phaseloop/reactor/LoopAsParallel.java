package io.phaseloop.reactor;

import io.phaseloop.PhaseLoop;
import io.phaseloop.Registration;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Constructor;
import java.util.concurrent.atomic.AtomicReference;
import reactor.core.scheduler.Scheduler;
import reactor.core.scheduler.Schedulers;

/**
 * Makes {@code Schedulers.parallel()}, which the time operators use, a loop's timers scheduler.
 *
 * <p>It swaps that one entry of Reactor's cache, which is not public. The public way, a new factory, cannot be made
 * safe: it empties the cache of all three shared schedulers, and then disposes of any that another thread has just put
 * back and begun to use.
 */
final class LoopAsParallel {
    private LoopAsParallel() {}

    static Registration install(PhaseLoop loop) {
        Scheduler stock = Schedulers.parallel();
        try {
            AtomicReference<Scheduler> cache = cache();
            Scheduler timers =
                    asEntry(stock, ReactorScheduler.of(loop.schedulers().timers()));
            Scheduler before = cache.getAndSet(timers);
            // The loop's scheduler is not disposed, since chains that were assembled with it may be running.
            return () -> cache.compareAndSet(timers, before);
        } catch (ReflectiveOperationException e) {
            throw new UnsupportedOperationException(
                    "ReactorLoop.install() cannot find where this version of Reactor keeps Schedulers.parallel()."
                            + " Pass ReactorLoop.schedulers(loop).timers() to the time operators instead.",
                    e);
        }
    }

    @SuppressWarnings("unchecked") // It holds what parallel() returns.
    private static AtomicReference<Scheduler> cache() throws ReflectiveOperationException {
        return (AtomicReference<Scheduler>) MethodHandles.privateLookupIn(Schedulers.class, MethodHandles.lookup())
                .findStaticVarHandle(Schedulers.class, "CACHED_PARALLEL", AtomicReference.class)
                .get();
    }

    /** Reactor wraps a shared scheduler, so that its users cannot dispose of it. */
    private static Scheduler asEntry(Scheduler stock, Scheduler scheduler) throws ReflectiveOperationException {
        Constructor<? extends Scheduler> entry = stock.getClass().getDeclaredConstructor(String.class, Scheduler.class);
        entry.setAccessible(true);
        return entry.newInstance("parallel", scheduler);
    }
}
