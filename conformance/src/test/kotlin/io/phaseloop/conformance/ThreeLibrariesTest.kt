package io.phaseloop.conformance

import io.phaseloop.PhaseLoop
import io.phaseloop.Promise
import io.phaseloop.coroutines.await
import io.phaseloop.coroutines.awaitCheck
import io.phaseloop.coroutines.dispatchers
import io.phaseloop.coroutines.emitOn
import io.phaseloop.coroutines.promise
import io.phaseloop.coroutines.scope
import io.phaseloop.reactor.ReactorLoop
import io.phaseloop.rxjava.RxLoop
import io.reactivex.rxjava3.core.Completable
import io.reactivex.rxjava3.core.Flowable
import io.reactivex.rxjava3.core.Scheduler as RxScheduler
import kotlinx.coroutines.CoroutineStart
import kotlinx.coroutines.delay
import kotlinx.coroutines.flow.flowOf
import kotlinx.coroutines.launch
import org.assertj.core.api.Assertions.assertThat
import org.junit.jupiter.api.AfterEach
import org.junit.jupiter.api.Test
import reactor.core.publisher.Flux
import reactor.core.publisher.Mono
import reactor.core.scheduler.Scheduler as ReactorScheduler

/** The twin of `three-libraries.js`. */
class ThreeLibrariesTest {
    private val lines = mutableListOf<String>()
    private val driver = PhaseLoop.builder().driver()
    private val loop = driver.loop()
    private val reactor = ReactorLoop.schedulers(loop)
    private val rx = RxLoop.schedulers(loop)

    @AfterEach fun close() = driver.close()

    @Test
    fun mixedWithPlainCallbacksTheyGetNodesOrder() {
        loop.execute {
            loop.setTimeout({ log("plain timer") }, 0)
            onRx(rx.timers, "rx timer") {
                loop.scope.launch(loop.dispatchers.nextTick) { log("coroutine tick from rx timer") }
            }
            fluxOnCheck()
            loop.setImmediate { log("plain immediate") }
            flowableOnMicrotask()
            flowOnNextTick()
            loop.promise { asyncFunction() }.thenRun { log("plain then") }
            loop.queueMicrotask { log("plain microtask") }
            loop.nextTick { log("plain tick") }
            log("poll callback ends")
        }
        driver.runUntilIdle()
        assertThat(lines).isEqualTo(Corpus.nodeOutput("three-libraries"))
    }

    private fun fluxOnCheck() {
        Flux.just(1, 2)
            .transform(ReactorLoop.emitOn(reactor.check))
            .doOnComplete { log("reactor check end") }
            .subscribe { n ->
                log("reactor check $n")
                loop.scope.launch { log("coroutine microtask from reactor $n") }
                onRx(rx.nextTick, "rx tick from reactor $n")
            }
    }

    private fun flowableOnMicrotask() {
        Flowable.just(1, 2)
            .compose(RxLoop.emitOn(rx.microtask))
            .doOnComplete { log("rx microtask end") }
            .subscribe { n ->
                log("rx microtask $n")
                onReactor(reactor.nextTick, "reactor tick from rx $n").subscribe()
            }
    }

    private fun flowOnNextTick() {
        loop.scope.launch(start = CoroutineStart.UNDISPATCHED) {
            flowOf(1, 2).emitOn(loop.dispatchers.nextTick).collect { n ->
                log("flow tick $n")
                onRx(rx.check, "rx immediate from flow $n")
            }
            log("flow tick end")
        }
    }

    private suspend fun asyncFunction() {
        log("async start")
        Promise.resolve(0).await()
        log("async after await")
        loop.awaitCheck()
        log("async after immediate")
        delay(200)
        log("async after delay")
        ReactorLoop.toPromise(onReactor(reactor.check, "reactor immediate from async")).await()
        log("async end")
    }

    private fun onReactor(
        scheduler: ReactorScheduler,
        line: String,
    ) = Mono.just(line).subscribeOn(scheduler).doOnNext(::log)

    private fun onRx(
        scheduler: RxScheduler,
        line: String,
        then: () -> Unit = {},
    ) {
        Completable.fromAction { log(line) }.subscribeOn(scheduler).subscribe(then)
    }

    private fun log(line: String) {
        lines += line
    }
}
