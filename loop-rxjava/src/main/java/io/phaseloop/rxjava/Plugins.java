package io.phaseloop.rxjava;

import io.phaseloop.PhaseLoop;
import io.phaseloop.Registration;
import io.phaseloop.spi.Install;
import io.phaseloop.spi.LoopPort;
import io.reactivex.rxjava3.core.Scheduler;
import io.reactivex.rxjava3.functions.BooleanSupplier;
import io.reactivex.rxjava3.functions.Function;
import io.reactivex.rxjava3.plugins.RxJavaPlugins;

/** Changes to RxJava's plugins. Each is a single slot, so what was in it is chained to and put back. */
final class Plugins {
    private static final Install TIME_OPERATORS = new Install("RxLoop.install");
    private static final Install BLOCKING_GUARD = new Install("RxLoop.installBlockingGuard");

    private Plugins() {}

    static Registration computeOn(PhaseLoop loop) {
        Scheduler timers = RxScheduler.of(loop.schedulers().timers());
        return TIME_OPERATORS.apply(() -> {
            Function<? super Scheduler, ? extends Scheduler> before = RxJavaPlugins.getComputationSchedulerHandler();
            RxJavaPlugins.setComputationSchedulerHandler(stock -> timers);
            return () -> RxJavaPlugins.setComputationSchedulerHandler(before);
        });
    }

    static Registration guardAgainstBlocking() {
        return BLOCKING_GUARD.apply(() -> {
            BooleanSupplier before = RxJavaPlugins.getOnBeforeBlocking();
            boolean failedBefore = RxJavaPlugins.isFailOnNonBlockingScheduler();
            RxJavaPlugins.setOnBeforeBlocking(
                    () -> LoopPort.isInCallback() || (before != null && before.getAsBoolean()));
            RxJavaPlugins.setFailOnNonBlockingScheduler(true);
            return () -> {
                RxJavaPlugins.setFailOnNonBlockingScheduler(failedBefore);
                RxJavaPlugins.setOnBeforeBlocking(before);
            };
        });
    }
}
