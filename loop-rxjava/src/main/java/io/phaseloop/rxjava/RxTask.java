package io.phaseloop.rxjava;

import static io.phaseloop.spi.Arguments.required;

import io.phaseloop.spi.Task;
import io.reactivex.rxjava3.disposables.Disposable;
import io.reactivex.rxjava3.plugins.RxJavaPlugins;
import io.reactivex.rxjava3.schedulers.SchedulerRunnableIntrospection;

/** A task that passes through RxJava's schedule hook once, and on failure reports once and stops. */
final class RxTask extends Task implements Disposable, SchedulerRunnableIntrospection {
    /** Not final, which would cost each task a fence. Scheduling publishes it, as it does the rest. */
    private Runnable hooked;

    private RxTask(Runnable hooked) {
        super(hooked);
        this.hooked = hooked;
    }

    static RxTask of(Runnable body) {
        return new RxTask(RxJavaPlugins.onSchedule(required(body, "schedule", "task")));
    }

    @Override
    public Runnable getWrappedRunnable() {
        return hooked;
    }

    @Override
    public void dispose() {
        cancel();
    }

    @Override
    public boolean isDisposed() {
        return isOver();
    }

    @Override
    protected boolean onFailure(Throwable failure) {
        RxJavaPlugins.onError(failure);
        return false;
    }
}
