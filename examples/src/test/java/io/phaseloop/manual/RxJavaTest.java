package io.phaseloop.manual;

import static org.assertj.core.api.Assertions.assertThat;

import io.phaseloop.LoopDriver;
import io.phaseloop.PerPhase;
import io.phaseloop.Phase;
import io.phaseloop.PhaseLoop;
import io.phaseloop.examples.Printed;
import io.phaseloop.rxjava.RxLoop;
import io.phaseloop.rxjava.RxTesting;
import io.reactivex.rxjava3.core.Observable;
import io.reactivex.rxjava3.core.Scheduler;
import io.reactivex.rxjava3.core.Single;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

class RxJavaTest {
    @Test
    void choosesAPhase() {
        // snippet
        Phase phase = RxLoop.runSingle(loop -> {
            PerPhase<Scheduler> on = RxLoop.schedulers(loop);
            return Single.timer(10, TimeUnit.MILLISECONDS, on.timers())
                    .compose(RxLoop.emitOn(on.check()))
                    .map(tick -> loop.phase()); // CHECK
        });
        // end snippet
        assertThat(phase).isEqualTo(Phase.CHECK);
    }

    @Test
    @SuppressWarnings("CheckReturnValue")
    void observeOnBatchesAndEmitOnDoesNot() throws Exception {
        assertThat(Printed.by(() -> PhaseLoop.run(loop -> {
                    Scheduler check = RxLoop.schedulers(loop).check();
                    // snippet
                    Observable<String> batched = Observable.just("a", "b").observeOn(check);
                    Observable<String> exact = Observable.just("a", "b").compose(RxLoop.emitOn(check));

                    Observable.concat(batched, exact).subscribe(letter -> {
                        System.out.println(letter);
                        loop.nextTick(() -> System.out.println("tick"));
                    });
                    // end snippet
                })))
                .containsExactly("a", "b", "tick", "tick", "a", "tick", "b", "tick");
    }

    @Test
    void callsPromiseCodeFromAnotherThread() {
        try (PhaseLoop loop = PhaseLoop.start()) {
            // snippet
            Single<String> answer = RxLoop.singleFromPromise(
                    loop, signal -> loop.sleep(10, signal).then(slept -> "done"));
            // end snippet
            assertThat(answer.blockingGet()).isEqualTo("done");
        }
    }

    @Test
    void observesOnTheLoopsClock() {
        // snippet
        try (LoopDriver driver = PhaseLoop.builder().driver()) {
            Scheduler timers = RxLoop.schedulers(driver.loop()).timers();
            RxTesting.awaitDone(driver, Single.timer(1, TimeUnit.HOURS, timers)).assertResult(0L);
        }
        // end snippet
    }
}
