package io.phaseloop.test.internal;

import io.phaseloop.Registration;
import io.reactivex.rxjava3.core.Scheduler;
import io.reactivex.rxjava3.exceptions.OnErrorNotImplementedException;
import io.reactivex.rxjava3.exceptions.UndeliverableException;
import io.reactivex.rxjava3.functions.Consumer;
import io.reactivex.rxjava3.functions.Function;
import io.reactivex.rxjava3.plugins.RxJavaPlugins;
import org.jspecify.annotations.Nullable;

/**
 * The kit's hooks into RxJava. Each is a single slot, so what was in it is chained to and put back. After
 * {@code lockdown()} the slots stay as they are, and an error with no handler reaches the kit through its thread's.
 */
final class RxHooks implements Library {
    @Override
    public void divertErrors() {
        Consumer<? super Throwable> current = RxJavaPlugins.getErrorHandler();
        if (!(current instanceof Diversion) && !RxJavaPlugins.isLockdown()) {
            RxJavaPlugins.setErrorHandler(new Diversion(current));
        }
    }

    @Override
    public void restoreErrors() {
        if (RxJavaPlugins.getErrorHandler() instanceof Diversion ours && !RxJavaPlugins.isLockdown()) {
            RxJavaPlugins.setErrorHandler(ours.before);
        }
    }

    @Override
    public Throwable unwrap(Throwable failure) {
        Throwable cause = failure.getCause();
        boolean wrapped =
                failure instanceof UndeliverableException || failure instanceof OnErrorNotImplementedException;
        return wrapped && cause != null ? cause : failure;
    }

    @Override
    public Registration watchOutsideWork() {
        if (!RxJavaPlugins.isLockdown()) {
            RxJavaPlugins.setScheduleHandler(new Watch(RxJavaPlugins.getScheduleHandler()));
        }
        return () -> {
            if (RxJavaPlugins.getScheduleHandler() instanceof Watch ours && !RxJavaPlugins.isLockdown()) {
                RxJavaPlugins.setScheduleHandler(ours.before);
            }
        };
    }

    private record Diversion(@Nullable Consumer<? super Throwable> before) implements Consumer<Throwable> {
        @Override
        public void accept(Throwable failure) throws Throwable {
            boolean taken = LastResort.offer(failure);
            if (before != null) {
                before.accept(failure);
            } else if (!taken) {
                Thread thread = Thread.currentThread();
                thread.getUncaughtExceptionHandler().uncaughtException(thread, failure);
            }
        }
    }

    private record Watch(@Nullable Function<? super Runnable, ? extends Runnable> before)
            implements Function<Runnable, Runnable> {
        @Override
        public Runnable apply(Runnable task) throws Throwable {
            if (OutsideWork.isWatched()) {
                String scheduler =
                        OutsideWork.callerOf(RxJavaPlugins.class, name -> name.startsWith(Scheduler.class.getName()));
                if (scheduler.startsWith("io.reactivex.rxjava3.internal.schedulers.")
                        && !scheduler.contains("Trampoline")) {
                    OutsideWork.report("a task on a scheduler of RxJava's");
                }
            }
            return before == null ? task : before.apply(task);
        }
    }
}
