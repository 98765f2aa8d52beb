package io.phaseloop;

import io.phaseloop.internal.engine.Engine;
import io.phaseloop.internal.engine.LoopOptions;
import io.phaseloop.internal.thread.Mode;
import io.phaseloop.internal.thread.ThreadState;
import io.phaseloop.spi.Admission;
import io.phaseloop.spi.SchedulerPort;
import io.phaseloop.spi.Task;
import io.phaseloop.spi.Worker;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.TestFactory;

/** Model-checks each handshake between the loop and other threads, on the real classes. */
@Tag("thorough")
public class HandshakeModelTest {
    @TestFactory
    Stream<DynamicTest> noInterleavingLosesAnything() {
        return Stream.of(
                        new SubmitAgainstClose(),
                        new SubmitAgainstRunningDry(),
                        new ForeignTaskAgainstOwnTask(),
                        new CancelAgainstRun(),
                        new KeepAliveAgainstExit(),
                        new CallAgainstFinishing(),
                        new CallAgainstTheCut(),
                        new CallAgainstAForcedEnd(),
                        new ContinuationAgainstFinishing(),
                        new DelayAgainstFinishing(),
                        new CancelAgainstArrival(),
                        new TwoProducersInOneLane())
                .map(race -> DynamicTest.dynamicTest(race.getClass().getSimpleName(), race::explore));
    }

    /** A whole loop, which runs to its end. */
    abstract static class LoopRace extends ModelRace {
        Engine engine;
        PhaseLoop loop;
        int accepted;
        int runs;

        @Override
        void prepare() {
            engine = engine(mode());
            loop = new PhaseLoop(engine);
        }

        Mode mode() {
            return Mode.RUN;
        }

        @Override
        void onLoop() {
            engine.run();
        }

        final void submit(Phase phase) {
            try {
                loop.schedulers().get(phase).execute(() -> runs++);
                accepted++;
            } catch (RejectedExecutionException refused) {
                onRefusal(refused);
            }
        }

        void onRefusal(RejectedExecutionException refused) {}

        @Override
        void verify() {
            check(engine.state.abortCause() == null, "the loop ends normally");
            check(runs == accepted, "a task runs once if it is accepted, and never if it is refused");
        }
    }

    public static final class SubmitAgainstClose extends LoopRace {
        @Override
        Mode mode() {
            return Mode.STARTED;
        }

        @Override
        void onLoop() {
            loop.shutdown();
            super.onLoop();
        }

        @Override
        void onOtherThread(int number) {
            submit(Phase.TIMERS);
        }
    }

    public static final class SubmitAgainstRunningDry extends LoopRace {
        @Override
        void onOtherThread(int number) {
            submit(Phase.POLL);
            submit(Phase.MICROTASK);
        }
    }

    /** The loop may catch up with a task that the inbox is about to refuse. */
    public static final class ForeignTaskAgainstOwnTask extends LoopRace {
        private int acceptedBeforeOwn;
        private int runsBeforeOwn;

        @Override
        void onLoop() {
            acceptedBeforeOwn = accepted;
            loop.schedulers().check().execute(() -> runsBeforeOwn = runs);
            super.onLoop();
        }

        @Override
        void onOtherThread(int number) {
            submit(Phase.CHECK);
        }

        @Override
        void verify() {
            super.verify();
            check(runsBeforeOwn >= acceptedBeforeOwn, "the loop's own task does not overtake an earlier one");
        }
    }

    /** The second run is never due, so the loop ends only if the cancellation reaches that run's timer. */
    public static final class CancelAgainstRun extends LoopRace {
        private final Task task = new Task(() -> runs++);
        private boolean cancelledBeforeLoopRan;
        private boolean cancelled;

        @Override
        void prepare() {
            super.prepare();
            new Worker(loop.schedulers().microtask(), Admission.LIMITED).schedulePeriodically(task, 0, Long.MAX_VALUE);
        }

        @Override
        void onLoop() {
            cancelledBeforeLoopRan = cancelled;
            super.onLoop();
        }

        @Override
        void onOtherThread(int number) {
            task.cancel();
            cancelled = true;
        }

        @Override
        void verify() {
            check(runs <= (cancelledBeforeLoopRan ? 0 : 1), "no run begins after the cancellation");
        }
    }

    /** A keep-alive is refused, or else holds the loop open for a task, and its release lets the loop end. */
    public static final class KeepAliveAgainstExit extends LoopRace {
        @Override
        void onOtherThread(int number) {
            KeepAlive hold;
            try {
                hold = loop.keepAlive();
            } catch (RejectedExecutionException tooLate) {
                return;
            }
            submit(Phase.POLL);
            hold.close();
        }

        @Override
        void onRefusal(RejectedExecutionException refused) {
            throw refused;
        }
    }

    /** A call that is accepted is finished, though it needs a timer. */
    public static class CallAgainstFinishing extends LoopRace {
        CompletableFuture<Void> call;

        @Override
        Mode mode() {
            return Mode.STARTED;
        }

        @Override
        void onLoop() {
            close();
            super.onLoop();
        }

        void close() {
            loop.shutdown();
        }

        @Override
        void onOtherThread(int number) {
            try {
                call = loop.submit(this::begin);
                accepted++;
            } catch (RejectedExecutionException refused) {
                call = null;
            }
        }

        private Promise<Void> begin() {
            runs++;
            return loop.sleep(5);
        }

        @Override
        void verify() {
            super.verify();
            check(call == null || (call.isDone() && !call.isCompletedExceptionally()), "an accepted call is finished");
        }
    }

    /** A call that is accepted begins, and its caller hears of the cut in a phase. */
    public static final class CallAgainstTheCut extends CallAgainstFinishing {
        @Override
        void close() {
            loop.shutdownNow();
        }

        @Override
        void verify() {
            check(runs == accepted, "an accepted call begins");
            check(call == null || call.isCompletedExceptionally(), "it fails before the loop ends");
        }
    }

    /** The loop is blocked and never takes the call, so the thread that forces the end must find it, or its caller. */
    public static final class CallAgainstAForcedEnd extends CallAgainstFinishing {
        @Override
        void onLoop() {
            engine.state.abort(new IllegalStateException("blocked"));
            engine.ending.announce();
        }

        @Override
        void verify() {
            check(call == null || call.isCompletedExceptionally(), "an accepted call fails");
        }
    }

    /** While a call is out, its continuation from another thread is never refused. */
    public static final class ContinuationAgainstFinishing extends LoopRace {
        private Registration call;

        @Override
        Mode mode() {
            return Mode.STARTED;
        }

        @Override
        void prepare() {
            super.prepare();
            call = SchedulerPort.of(loop).beginCall();
            SchedulerPort.of(loop).addWorkElsewhere(() -> true);
        }

        @Override
        void onLoop() {
            loop.shutdown();
            super.onLoop();
        }

        @Override
        void onOtherThread(int number) {
            submit(Phase.CHECK);
            call.close();
        }

        @Override
        void onRefusal(RejectedExecutionException refused) {
            throw refused;
        }
    }

    /** A delay that was accepted before the shutdown runs. Any other that is accepted runs or is told. */
    public static class DelayAgainstFinishing extends LoopRace {
        Worker worker;
        boolean acceptedBeforeShutdown;
        int told;
        final Task task = new Task(() -> runs++) {
            @Override
            protected boolean onDropped() {
                told++;
                return true;
            }
        };

        @Override
        void prepare() {
            super.prepare();
            worker = new Worker(loop.schedulers().timers(), Admission.LIMITED);
        }

        @Override
        void onLoop() {
            acceptedBeforeShutdown = accepted > 0;
            loop.shutdown();
            super.onLoop();
        }

        @Override
        void onOtherThread(int number) {
            accepted += worker.schedule(task, 1) ? 1 : 0;
        }

        @Override
        void verify() {
            check(runs + told == accepted, "an accepted delay runs or is told, once");
            check(!acceptedBeforeShutdown || runs == 1, "a pending delay is finished");
        }
    }

    /** The delay is never due, so the loop ends only if the cancellation finds its timer or the timer finds it. */
    public static final class CancelAgainstArrival extends DelayAgainstFinishing {
        @Override
        void onLoop() {
            engine.run();
        }

        @Override
        void onOtherThread(int number) {
            worker.schedule(task, Long.MAX_VALUE);
            task.cancel();
        }

        @Override
        void verify() {
            check(runs + told == 0, "a cancelled delay does nothing");
        }
    }

    /** Neither is lost as the loop runs dry. */
    public static final class TwoProducersInOneLane extends LoopRace {
        private final AtomicInteger admitted = new AtomicInteger();

        @Override
        int otherThreads() {
            return 2;
        }

        @Override
        void onOtherThread(int number) {
            try {
                loop.schedulers().check().execute(() -> runs++);
                admitted.incrementAndGet();
            } catch (RejectedExecutionException refused) {
                onRefusal(refused);
            }
        }

        @Override
        void verify() {
            accepted = admitted.get();
            super.verify();
        }
    }

    /** On this thread, and with no watchdog, whose thread Lincheck could not follow. */
    static Engine engine(Mode mode) {
        LoopOptions options = PhaseLoop.builder().name("model").options(mode, new VirtualClock());
        return new Engine(options, Thread.currentThread(), new ThreadState());
    }
}
