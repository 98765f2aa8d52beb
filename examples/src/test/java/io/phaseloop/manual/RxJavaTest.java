package io.phaseloop.manual;

import static org.assertj.core.api.Assertions.assertThat;

import io.phaseloop.LoopDriver;
import io.phaseloop.PhaseLoop;
import io.phaseloop.examples.Printed;
import io.phaseloop.rxjava.RxLoop;
import io.phaseloop.rxjava.RxTesting;
import io.reactivex.rxjava3.core.Observable;
import io.reactivex.rxjava3.core.Scheduler;
import io.reactivex.rxjava3.core.Single;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RxJavaTest {
    @Test
    void offloadsAndChoosesAPhase(@TempDir Path folder) throws Exception {
        Path file = Files.writeString(folder.resolve("note.txt"), "read");
        // snippet
        String text = RxLoop.runSingle(loop -> Single.fromCallable(() -> Files.readString(file))
                .subscribeOn(RxLoop.offload(loop))
                .compose(RxLoop.emitOn(RxLoop.schedulers(loop).check()))
                .map(content -> content + " in " + loop.phase())); // CHECK
        // end snippet
        assertThat(text).isEqualTo("read in CHECK");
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
