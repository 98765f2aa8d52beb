package io.phaseloop.conformance

import io.phaseloop.Phase
import io.phaseloop.PhaseLoop
import io.phaseloop.coroutines.dispatchers
import io.phaseloop.coroutines.scope
import io.phaseloop.diagnostics.Trace
import io.phaseloop.diagnostics.TraceEntry
import io.phaseloop.diagnostics.TraceRecorder
import io.phaseloop.reactor.ReactorLoop
import io.phaseloop.rxjava.RxLoop
import io.reactivex.rxjava3.core.Flowable
import io.reactivex.rxjava3.schedulers.Schedulers as RxSchedulers
import java.time.Duration
import java.util.concurrent.CountDownLatch
import java.util.concurrent.TimeUnit
import kotlinx.coroutines.Dispatchers
import kotlinx.coroutines.delay
import kotlinx.coroutines.launch
import kotlinx.coroutines.withContext
import org.assertj.core.api.Assertions.assertThat
import org.junit.jupiter.api.AfterEach
import org.junit.jupiter.api.Test
import org.junit.jupiter.params.ParameterizedTest
import org.junit.jupiter.params.provider.ValueSource
import reactor.core.publisher.Flux
import reactor.core.publisher.Mono
import reactor.core.scheduler.Schedulers

/** Work that is scheduled through an adapter appears in a trace with the user's line, and with its cause. */
class TraceSitesTest {
    private val recorder = TraceRecorder()
    private val loop = PhaseLoop.builder().listener(recorder).start()
    private val reactor = ReactorLoop.schedulers(loop)
    private val rx = RxLoop.schedulers(loop)
    private val done = CountDownLatch(1)

    @AfterEach fun close() = loop.close()

    @ParameterizedTest
    @ValueSource(booleans = [true, false])
    fun reactorHopHasTheLineThatSubscribed(onLoop: Boolean) =
        checkHop(onLoop) { Flux.just(1).publishOn(reactor.check()).subscribe(here()::invoke) }

    @ParameterizedTest
    @ValueSource(booleans = [true, false])
    fun reactorDelayHasTheLineThatSubscribed(onLoop: Boolean) =
        checkHop(onLoop) { Mono.delay(Duration.ofMillis(1), reactor.check()).subscribe(here()::invoke) }

    @ParameterizedTest
    @ValueSource(booleans = [true, false])
    fun rxHopHasTheLineThatSubscribed(onLoop: Boolean) =
        checkHop(onLoop) { Flowable.just(1).observeOn(rx.check()).subscribe(here()::invoke) }

    @ParameterizedTest
    @ValueSource(booleans = [true, false])
    fun rxDelayHasTheLineThatSubscribed(onLoop: Boolean) =
        checkHop(onLoop) { Flowable.timer(1, TimeUnit.MILLISECONDS, rx.check()).subscribe(here()::invoke) }

    @Test
    fun reactorEmitOnHasTheLineThatSubscribed() {
        loop.execute { Flux.just(1).transform(ReactorLoop.emitOn(reactor.check())).subscribe(here()::invoke) }

        assertThat(marked().phase()).isEqualTo(Phase.CHECK)
    }

    @Test
    fun rxEmitOnHasTheLineThatSubscribed() {
        loop.execute { Flowable.just(1).compose(RxLoop.emitOn(rx.check())).subscribe(here()::invoke) }

        assertThat(marked().phase()).isEqualTo(Phase.CHECK)
    }

    @ParameterizedTest
    @ValueSource(booleans = [true, false])
    fun coroutineHasTheLineThatLaunched(onLoop: Boolean) =
        checkHop(onLoop) { here().let { mark -> loop.scope.launch(loop.dispatchers.check) { mark(Unit) } } }

    @Test
    fun hopFromReactorsOwnThreadHasTheLineThatSubscribed() =
        checkHop(onLoop = false) {
            val elsewhere = Flux.never<Int>().startWith(1).subscribeOn(Schedulers.parallel(), false)
            elsewhere.publishOn(reactor.check()).subscribe(here()::invoke)
        }

    @Test
    fun hopFromRxJavasOwnThreadHasTheLineThatSubscribed() =
        checkHop(onLoop = false) {
            val elsewhere = Flowable.never<Int>().startWithItem(1).subscribeOn(RxSchedulers.computation())
            elsewhere.observeOn(rx.check()).subscribe(here()::invoke)
        }

    @Test
    fun resumptionFromAnotherDispatcherHasTheLineThatSuspended() {
        val suspended = CountDownLatch(1)
        loop.scope.launch(loop.dispatchers.check) {
            loop.nextTick(suspended::countDown)
            here().also { withContext(Dispatchers.IO) { suspended.await() } }.invoke(Unit)
        }

        assertThat(marked().origin().cause()).isZero()
    }

    @Test
    fun coroutineDelayHasItsOwnLine() {
        loop.scope.launch(loop.dispatchers.timers) { here().also { delay(1) }.invoke(Unit) }

        assertThat(marked().origin().kind()).isEqualTo("delay")
    }

    @Test
    fun causesLinkUpThroughAllThreeLibraries() {
        loop.execute {
            Flux.just(1).publishOn(reactor.check()).subscribe {
                Flowable.just(1).observeOn(rx.nextTick()).subscribe {
                    loop.scope.launch(loop.dispatchers.timers) { withContext(loop.dispatchers.microtask) { finish() } }
                }
            }
        }
        done.await()

        val bySerial = recorder.trace().entries().associateBy(TraceEntry::serial)
        val last = bySerial.values.single { it.label() == "last" }
        assertThat(generateSequence(last) { bySerial[it.origin().cause()] }.map(TraceEntry::phase).toList())
            .containsExactly(Phase.MICROTASK, Phase.TIMERS, Phase.NEXT_TICK, Phase.CHECK, Phase.POLL)
    }

    private fun finish() {
        Trace.label("last")
        done.countDown()
    }

    private fun checkHop(
        onLoop: Boolean,
        schedule: () -> Unit,
    ) {
        if (onLoop) loop.execute(schedule) else schedule()

        val hop = marked()
        assertThat(hop.phase()).isEqualTo(Phase.CHECK)
        assertThat(hop.origin().cause()).isEqualTo(if (onLoop) 1L else 0L)
    }

    /** A handler that labels its callback with the calling line. Were it private, an accessor would be the caller. */
    fun here(): (Any) -> Unit {
        val line = StackWalker.getInstance().walk { it.skip(1).findFirst() }.get().lineNumber
        return {
            Trace.label("TraceSitesTest.kt:$line")
            done.countDown()
        }
    }

    /** The callback that such a handler ran in, which must have that line as its site. */
    private fun marked(): TraceEntry {
        done.await()
        val trace = recorder.trace()
        val entry = trace.entries().single { it.label() != null }
        val site = entry.origin().site()
        assertThat("${site?.fileName}:${site?.lineNumber}").describedAs("%s", trace).isEqualTo(entry.label())
        return entry
    }
}
