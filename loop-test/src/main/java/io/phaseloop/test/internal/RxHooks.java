package io.phaseloop.test.internal;

import io.phaseloop.Registration;
import io.reactivex.rxjava3.core.Completable;
import io.reactivex.rxjava3.core.Flowable;
import io.reactivex.rxjava3.core.Maybe;
import io.reactivex.rxjava3.core.Observable;
import io.reactivex.rxjava3.core.Scheduler;
import io.reactivex.rxjava3.core.Single;
import io.reactivex.rxjava3.exceptions.OnErrorNotImplementedException;
import io.reactivex.rxjava3.exceptions.UndeliverableException;
import io.reactivex.rxjava3.functions.Consumer;
import io.reactivex.rxjava3.functions.Function;
import io.reactivex.rxjava3.plugins.RxJavaPlugins;
import java.util.List;
import java.util.function.Supplier;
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
    @SuppressWarnings("rawtypes") // As RxJava declares its hooks.
    public Registration watchOutsideWork() {
        List<Registration> watches = List.of(
                RxHooks.<Runnable>watch(
                        RxJavaPlugins::getScheduleHandler, RxJavaPlugins::setScheduleHandler, task -> scheduled()),
                RxHooks.<Single>watch(
                        RxJavaPlugins::getOnSingleAssembly, RxJavaPlugins::setOnSingleAssembly, RxHooks::assembled),
                RxHooks.<Maybe>watch(
                        RxJavaPlugins::getOnMaybeAssembly, RxJavaPlugins::setOnMaybeAssembly, RxHooks::assembled),
                RxHooks.<Completable>watch(
                        RxJavaPlugins::getOnCompletableAssembly,
                        RxJavaPlugins::setOnCompletableAssembly,
                        RxHooks::assembled),
                RxHooks.<Observable>watch(
                        RxJavaPlugins::getOnObservableAssembly,
                        RxJavaPlugins::setOnObservableAssembly,
                        RxHooks::assembled),
                RxHooks.<Flowable>watch(
                        RxJavaPlugins::getOnFlowableAssembly,
                        RxJavaPlugins::setOnFlowableAssembly,
                        RxHooks::assembled));
        return () -> watches.forEach(Registration::close);
    }

    private static <T> Registration watch(
            Supplier<@Nullable Function<? super T, ? extends T>> get, Slot<T> slot, Consumer<Object> heard) {
        Function<? super T, ? extends T> before = get.get();
        Function<T, T> ours = value -> {
            if (OutsideWork.isWatched()) {
                heard.accept(value);
            }
            return before == null ? value : before.apply(value);
        };
        if (!RxJavaPlugins.isLockdown()) {
            slot.set(ours);
        }
        return () -> {
            if (ours.equals(get.get()) && !RxJavaPlugins.isLockdown()) {
                slot.set(before);
            }
        };
    }

    private static void scheduled() {
        String scheduler =
                OutsideWork.callerOf(RxJavaPlugins.class, name -> name.startsWith(Scheduler.class.getName()));
        if (scheduler.startsWith("io.reactivex.rxjava3.internal.schedulers.") && !scheduler.contains("Trampoline")) {
            OutsideWork.report("a task on a scheduler of RxJava's");
        }
    }

    private static void assembled(Object source) {
        OutsideWork.reportIfCreated(source, RxJavaPlugins.class);
        OutsideWork.reportIfForeign(source);
    }

    private interface Slot<T> {
        void set(@Nullable Function<? super T, ? extends T> hook);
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
}
