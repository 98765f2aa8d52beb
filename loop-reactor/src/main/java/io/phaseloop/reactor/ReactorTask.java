package io.phaseloop.reactor;

import static io.phaseloop.spi.Arguments.required;

import io.phaseloop.spi.Task;
import reactor.core.Disposable;
import reactor.core.Exceptions;
import reactor.core.scheduler.Schedulers;

/** A task that passes through Reactor's schedule hook once, and reports failure as Reactor's own tasks do. */
final class ReactorTask extends Task implements Disposable {
    ReactorTask(Runnable body) {
        super(Schedulers.onSchedule(required(body, "schedule", "task")));
    }

    @Override
    public void dispose() {
        cancel();
    }

    @Override
    public boolean isDisposed() {
        return isOver();
    }

    /** Reactor's error path is not public, but a task that fails on this worker takes it, with no schedule hook. */
    @Override
    protected boolean onFailure(Throwable failure) {
        Schedulers.single(Schedulers.immediate()).createWorker().schedule(() -> {
            throw Exceptions.propagate(failure);
        });
        return true;
    }
}
