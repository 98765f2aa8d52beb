package io.phaseloop;

import io.phaseloop.internal.Failures;
import io.phaseloop.internal.TaskRing;
import io.phaseloop.internal.bridge.Bridges;
import io.phaseloop.internal.bridge.PromiseAccess;
import io.phaseloop.internal.engine.Engine;
import io.phaseloop.internal.run.Binder;
import io.phaseloop.internal.run.CallbackRunner;
import io.phaseloop.internal.run.CloseNotices;
import io.phaseloop.internal.run.ErrorPolicy;
import io.phaseloop.internal.thread.LoopState;
import io.phaseloop.internal.thread.LoopThread;
import io.phaseloop.internal.thread.ThreadState;
import io.phaseloop.spi.Droppable;
import org.jspecify.annotations.Nullable;

/** The loop as its promises and signals need it: where their jobs go, and where their failures are reported. */
final class Realm implements PromiseAccess {
    final PhaseLoop loop;
    final LoopThread thread;
    final LoopState state;
    final Binder binder;
    final TaskRing microtasks;
    final CloseNotices notices;
    final Bridges bridges;
    private final CallbackRunner runner;
    private final ErrorPolicy errors;

    Realm(PhaseLoop loop, Engine engine) {
        this.loop = loop;
        this.thread = engine.thread;
        this.state = engine.state;
        this.binder = engine.binder;
        this.notices = engine.notices;
        this.runner = engine.runner;
        this.errors = engine.errors;
        this.microtasks = runner.microtasks;
        this.bridges = engine.newBridges(this);
    }

    /** That of the calling thread's loop, which {@code method} needs. */
    static Realm current(String method) {
        return ThreadState.currentLoop(method).realm;
    }

    /** The promise has been rejected with no handler. It is reported unless it has one when the drain ends. */
    void checkAfterDrain(Promise<?> promise) {
        runner.rejectionChecks.add(binder.bindContext(() -> {
            Throwable reason = promise.unhandledReason();
            if (reason != null && !errors.comesOfTheCut(reason)) {
                runner.rejectionReports.add(binder.bindContext(() -> {
                    promise.markReportedUnhandled();
                    errors.unhandledRejection(reason, promise);
                }));
            }
        }));
    }

    void reportLateCatch(Promise<?> promise) {
        runner.lateCatchReports.add(() -> errors.rejectionHandled(promise));
    }

    /** Any thread. What an abort listener has thrown. After the end, it is no news that the loop has ended. */
    void reportByTick(Throwable failure) {
        if (thread.inLoop()) {
            loop.nextTick(() -> {
                throw Failures.rethrow(failure);
            });
        } else if (!(failure instanceof LoopClosedException)) {
            errors.report(failure);
        }
    }

    @Override
    public PhaseLoop loop() {
        return loop;
    }

    @Override
    public <T extends @Nullable Object> @Nullable Settled<T> claimOutcome(Promise<T> promise) {
        promise.realm.thread.check("claimOutcome");
        return promise.claimOutcome();
    }

    @Override
    public <T extends @Nullable Object> @Nullable Settled<T> lastOutcome(Promise<T> promise) {
        return promise.outcome();
    }

    @Override
    public void checkReturned(@Nullable Promise<?> promise) {
        Promise<?> returned = Promise.returned(promise);
        if (returned.realm != this) {
            throw PromiseState.foreign(returned, this);
        }
    }

    @Override
    public void abort(AbortSignal signal, Throwable reason) {
        Droppable abort = new Droppable() {
            @Override
            public void run() {
                signal.fire(reason);
            }

            @Override
            public boolean dropped() {
                run();
                return true;
            }
        };
        if (thread.inLoop() || !thread.deliver(abort)) {
            abort.run();
        }
    }
}
