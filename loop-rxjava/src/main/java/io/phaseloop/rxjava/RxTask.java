package io.phaseloop.rxjava;

import static io.phaseloop.spi.Arguments.required;

import io.phaseloop.spi.Task;
import io.reactivex.rxjava3.disposables.Disposable;
import io.reactivex.rxjava3.plugins.RxJavaPlugins;

/** A task that passes through RxJava's schedule hook once, and on failure reports once and stops. */
final class RxTask extends Task implements Disposable {
    RxTask(Runnable body) {
        super(RxJavaPlugins.onSchedule(required(body, "schedule", "task")));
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
