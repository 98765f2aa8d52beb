package io.phaseloop.conformance

import io.phaseloop.LoopDriver
import io.phaseloop.Phase
import io.phaseloop.PhaseLoop
import io.phaseloop.coroutines.dispatchers
import io.phaseloop.coroutines.runTest
import io.phaseloop.coroutines.scope
import io.phaseloop.reactor.ReactorLoop
import io.phaseloop.reactor.ReactorTesting
import io.phaseloop.rxjava.RxLoop
import io.phaseloop.rxjava.RxTesting
import io.phaseloop.test.InstallsDefaults
import io.phaseloop.test.OrderLog
import io.phaseloop.test.PhaseLoopTest
import io.phaseloop.test.Step.step
import io.reactivex.rxjava3.core.Observable
import io.reactivex.rxjava3.core.Single
import java.time.Duration
import java.util.concurrent.TimeUnit.MINUTES
import kotlin.time.Duration.Companion.minutes
import kotlinx.coroutines.delay
import kotlinx.coroutines.launch
import org.junit.jupiter.api.Test
import reactor.core.publisher.Flux
import reactor.core.publisher.Mono

@PhaseLoopTest
class KitWithLibrariesTest {
    @Test
    @InstallsDefaults
    fun stepVerifierTestObserverAndSuspendingBodyShareOneClock(loop: PhaseLoop, driver: LoopDriver, log: OrderLog) {
        val observer =
            Observable.interval(25, MINUTES, RxLoop.schedulers(loop).check())
                .take(3)
                .doOnNext { log.record("rx $it") }
                .test()
        loop.scope.launch(loop.dispatchers.nextTick) {
            delay(40.minutes)
            log.record("coroutine")
        }

        ReactorTesting.verifier(driver) { Mono.delay(Duration.ofMinutes(30)).doOnNext { log.record("reactor") } }
            .expectSubscription()
            .expectNoEvent(Duration.ofMinutes(30))
            .expectNext(0L)
            .expectComplete()
            .verify(Duration.ofSeconds(30))
        observer.assertValuesOnly(0L)
        driver.runTest {
            delay(30.minutes)
            log.record("body")
        }
        RxTesting.awaitDone(driver, Single.timer(20, MINUTES, RxLoop.schedulers(loop).timers())).assertResult(0L)

        observer.assertResult(0L, 1L, 2L)
        log.assertSteps(
            step("rx 0").`in`(Phase.CHECK).at(Duration.ofMinutes(25)),
            step("reactor").`in`(Phase.TIMERS).at(Duration.ofMinutes(30)),
            step("coroutine").`in`(Phase.NEXT_TICK).at(Duration.ofMinutes(40)),
            step("rx 1").at(Duration.ofMinutes(50)),
            step("body").`in`(Phase.MICROTASK).at(Duration.ofMinutes(60)),
            step("rx 2").at(Duration.ofMinutes(75)),
        )
    }

    @Test
    fun subscriptionsThatOnlyTheEndOfTheLoopFailsDoNotFailTheTest(loop: PhaseLoop, driver: LoopDriver, log: OrderLog) {
        Flux.just("reactor")
            .concatWith(Flux.never())
            .transform(ReactorLoop.emitOn(ReactorLoop.schedulers(loop).check()))
            .subscribe(log::record)
        Observable.just("rx")
            .concatWith(Observable.never())
            .compose(RxLoop.emitOn(RxLoop.schedulers(loop).check()))
            .subscribe(log::record)

        driver.runUntilIdle()

        log.assertOrder("reactor", "rx")
    }
}
