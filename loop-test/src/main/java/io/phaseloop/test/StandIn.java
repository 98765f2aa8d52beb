package io.phaseloop.test;

import static io.phaseloop.spi.Arguments.required;

import io.phaseloop.AbortController;
import io.phaseloop.AbortException;
import io.phaseloop.AbortSignal;
import io.phaseloop.PhaseLoop;
import io.phaseloop.Promise;
import io.phaseloop.Registration;
import io.phaseloop.Resolvers;
import io.phaseloop.Settled;
import io.phaseloop.spi.Aborts;
import io.phaseloop.spi.Admission;
import io.phaseloop.spi.CallContext;
import io.phaseloop.spi.SchedulerPort;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;

/**
 * Stands in for a call to the outside, such as a database or another service. The {@link RaceExplorer} decides when each
 * call is answered: in any order, and before or after any timer. In an ordinary test, calls are answered in order, in the
 * next poll phase.
 *
 * <p>A call is a promise, so each adapter's {@code fromPromise} or {@code await} takes it, and passes on a cancellation
 * through the signal. Loop thread only.
 *
 * @param <T> the answer
 */
public final class StandIn<T extends @Nullable Object> {
    private final PhaseLoop loop;
    private final SchedulerPort port;
    private final String name;
    private final Callable<? extends T> answer;
    private @Nullable Throwable possibleFailure;
    private int calls;
    private int abortedCalls;

    /**
     * A stand-in that messages call by this name. It calls {@code answer} on the loop's thread as each call ends, and
     * rejects the call with whatever that throws.
     */
    public StandIn(PhaseLoop loop, String name, Callable<? extends T> answer) {
        this.loop = required(loop, "StandIn", "loop");
        this.port = SchedulerPort.of(loop);
        this.name = required(name, "StandIn", "name");
        this.answer = required(answer, "StandIn", "answer");
    }

    /** Has the explorer also try each call failing with this. In an ordinary test none does. */
    public StandIn<T> mayFailWith(Throwable failure) {
        possibleFailure = required(failure, "mayFailWith", "failure");
        return this;
    }

    /** Makes a call. */
    public Promise<T> call() {
        return call(new AbortController(loop).signal());
    }

    /** Makes a call that an abort rejects with an {@link AbortException}, unless it has been answered. */
    public Promise<T> call(AbortSignal signal) {
        port.checkThread("call");
        Resolvers<T> outcome = loop.withResolvers();
        if (required(signal, "call", "signal").aborted()) {
            outcome.reject(Aborts.failureFor(signal.reason()));
        } else {
            calls++;
            new Call(outcome, signal).start();
        }
        return outcome.promise();
    }

    /** How many calls have been made. */
    public int calls() {
        return calls;
    }

    /** How many of them were aborted before their answer. */
    public int abortedCalls() {
        return abortedCalls;
    }

    private final class Call {
        private final Resolvers<T> outcome;
        private final Registration abortListener;
        private final @Nullable Machine machine = Machine.under(loop);
        private Registration underway = () -> {};
        private boolean aborted;

        Call(Resolvers<T> outcome, AbortSignal signal) {
            this.outcome = outcome;
            this.abortListener = signal.onAbort(this::abort);
        }

        void start() {
            if (machine != null) {
                underway = port.<Boolean>offload(name, Admission.ALWAYS, () -> true, this::end);
            } else {
                CallContext context = port.captureContext();
                port.deliver(port.observe(name, () -> context.run(() -> end(Settled.fulfilled(true)))));
            }
        }

        /** The wait itself fails only if the loop is closing. */
        private void end(Settled<Boolean> wait) {
            if (aborted) {
                return;
            }
            abortListener.close();
            try {
                wait.getOrThrow();
                if (possibleFailure != null && machine != null && machine.fails(name)) {
                    outcome.reject(possibleFailure);
                } else {
                    outcome.resolve(answer.call());
                }
            } catch (Exception failure) {
                outcome.reject(failure);
            }
        }

        private void abort(Throwable reason) {
            aborted = true;
            abortedCalls++;
            underway.close();
            outcome.reject(Aborts.failureFor(reason));
        }
    }
}
