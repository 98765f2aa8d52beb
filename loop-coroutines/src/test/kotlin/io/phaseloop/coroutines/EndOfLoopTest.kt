package io.phaseloop.coroutines

import io.phaseloop.LoopClosedException
import io.phaseloop.Phase
import io.phaseloop.PhaseLoop
import io.phaseloop.Promise
import io.phaseloop.spi.TestPort
import java.util.Collections
import java.util.concurrent.CountDownLatch
import java.util.concurrent.atomic.AtomicInteger
import kotlin.concurrent.thread
import kotlin.random.Random
import kotlinx.coroutines.CompletableDeferred
import kotlinx.coroutines.CoroutineScope
import kotlinx.coroutines.CoroutineStart
import kotlinx.coroutines.Dispatchers
import kotlinx.coroutines.Job
import kotlinx.coroutines.NonCancellable
import kotlinx.coroutines.awaitCancellation
import kotlinx.coroutines.delay
import kotlinx.coroutines.flow.collect
import kotlinx.coroutines.flow.flowOf
import kotlinx.coroutines.joinAll
import kotlinx.coroutines.launch
import kotlinx.coroutines.withContext
import kotlinx.coroutines.withTimeout
import kotlinx.coroutines.yield
import org.assertj.core.api.Assertions.assertThat
import org.junit.jupiter.api.Test
import org.junit.jupiter.api.assertThrows

class EndOfLoopTest {
    private val log = Collections.synchronizedList(mutableListOf<String>())

    /** Every way in which a coroutine can be waiting for its loop. */
    private val waits: List<suspend (PhaseLoop) -> Unit> =
        listOf(
            { delay(60_000) },
            { withTimeout(60_000) { awaitCancellation() } },
            { while (true) yield() },
            { loop -> while (true) loop.awaitCheck() },
            { while (true) Promise.resolve(1).await() },
            { Promise.withResolvers<Int>().promise().await() },
            { loop -> while (true) flowOf(1, 2).emitOn(loop.dispatchers.poll).collect() },
        )

    private fun CoroutineScope.launchWait(
        loop: PhaseLoop,
        cleanUp: suspend () -> Unit = { log += if (loop.inLoop()) "on the loop" else "elsewhere" },
        wait: suspend (PhaseLoop) -> Unit,
    ): Job =
        launch(start = CoroutineStart.UNDISPATCHED) {
            try {
                wait(loop)
            } finally {
                cleanUp()
            }
        }

    @EachPhase
    fun cutRunsTheFinallyBlocksOfTheScopeOnTheLoop(phase: Phase) {
        virtual().run { loop ->
            val scope = CoroutineScope(loop.scope.coroutineContext + loop.dispatchers[phase])
            waits.forEach { scope.launchWait(loop, wait = it) }
            loop.shutdownNow()
        }
        assertThat(log).hasSameSizeAs(waits).containsOnly("on the loop")
    }

    @EachPhase
    fun abortCancelsCoroutinesOfAnyScopeAndFinishesThemElsewhere(phase: Phase) {
        val jobs = mutableListOf<Job>()
        assertThrows<Boom> {
            virtual().run { loop ->
                waits.mapTo(jobs) { CoroutineScope(loop.dispatchers[phase]).launchWait(loop, wait = it) }
                throw Boom()
            }
        }
        blocking { jobs.joinAll() }
        assertThat(jobs).allMatch { it.isCancelled }
        assertThat(log).hasSameSizeAs(waits).containsOnly("elsewhere")
    }

    @Test
    fun closingCancelsTheDelayOfACoroutineOutsideTheScope() {
        virtual().run { loop ->
            CoroutineScope(loop.dispatchers.check).launchWait(loop) { delay(60_000) }
            loop.shutdown()
        }
        assertThat(log).containsExactly("on the loop")
    }

    @Test
    fun closingWaitsForCleanUpThatVisitsAnotherThread() {
        val loop = PhaseLoop.start()
        val cleanUp: suspend () -> Unit = {
            withContext(NonCancellable) {
                withContext(Dispatchers.IO) { log += "flushed" }
                loop.awaitTimers()
                log += "${loop.phase()}"
            }
        }
        loop.scope.launchWait(loop, cleanUp) { awaitCancellation() }
        loop.close()
        assertThat(log).containsExactly("flushed", "TIMERS")
    }

    @Test
    fun delayInAClosingLoopIsCancelledAtOnce() {
        virtual().run { loop ->
            val cleanUp: suspend () -> Unit = {
                log += "${runCatching { withContext(NonCancellable) { delay(10) } }.exceptionOrNull()?.message}"
            }
            loop.scope.launchWait(loop, cleanUp) { awaitCancellation() }
            loop.shutdown()
        }
        assertThat(log.single()).contains("was closed")
    }

    @Test
    fun survivorsRunOneAtATimeAndNotDuringTheLoopsLastCallback() {
        val gate = CompletableDeferred<Unit>()
        val inside = AtomicInteger()
        val jobs = mutableListOf<Job>()
        val cleanUp: suspend () -> Unit = {
            log += "${inside.incrementAndGet()} inside"
            Thread.yield()
            inside.decrementAndGet()
        }
        assertThrows<Boom> {
            virtual().run { loop ->
                repeat(200) { n ->
                    jobs += CoroutineScope(loop.dispatchers.toList()[n % 5]).launchWait(loop, cleanUp) { gate.await() }
                }
                inside.incrementAndGet()
                TestPort.of(loop).abort(Boom())
                onAnotherThread { gate.complete(Unit) }
                inside.decrementAndGet()
            }
        }
        blocking { jobs.joinAll() }
        assertThat(log).hasSize(200).containsOnly("1 inside")
    }

    @Test
    fun scopeOfAnEndedLoopCancelsNewChildren() {
        val loop = PhaseLoop.start().apply { close() }
        val job = loop.scope.launch { log += "ran" }
        job.joinBlocking()
        assertThat(job.isCancelled).isTrue()
        assertThat(log).isEmpty()
    }

    @Test
    fun waitsOnOtherDispatchersFailWhenTheLoopEnds() {
        val (loop, never) = runVirtual { it to Promise.withResolvers<Int>().promise() }
        assertThrows<LoopClosedException> { blocking { never.await() } }
        assertThrows<LoopClosedException> { blocking { loop.awaitCheck() } }
    }

    @Test
    fun everyCoroutineFinishesWhenLaunchesRaceWithClosing() {
        val random = Random(7)
        repeat(100) {
            val loop = PhaseLoop.start()
            val jobs = Collections.synchronizedList(mutableListOf<Job>())
            val enough = CountDownLatch(random.nextInt(60))
            val producers =
                listOf(loop.scope, CoroutineScope(Job())).map { scope ->
                    thread {
                        repeat(30) { n ->
                            jobs +=
                                scope.launch(loop.dispatchers.toList()[n % 5]) {
                                    withContext(Dispatchers.Default) { yield() }
                                    loop.awaitPoll()
                                    withTimeout(60_000) { delay(n % 2 * 50_000L) }
                                }
                            enough.countDown()
                        }
                    }
                }
            enough.awaitOrFail()
            loop.close()
            producers.forEach(Thread::join)
            blocking { jobs.joinAll() }
            assertThat(loop.terminated().toCompletableFuture()).isCompletedWithValue(null)
        }
    }
}
