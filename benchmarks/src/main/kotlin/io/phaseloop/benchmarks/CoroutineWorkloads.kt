package io.phaseloop.benchmarks

import io.phaseloop.PhaseLoop
import io.phaseloop.Promise
import io.phaseloop.coroutines.await
import io.phaseloop.coroutines.dispatchers
import java.util.concurrent.Executors
import java.util.function.IntToLongFunction
import kotlinx.coroutines.CoroutineDispatcher
import kotlinx.coroutines.CoroutineScope
import kotlinx.coroutines.asCoroutineDispatcher
import kotlinx.coroutines.delay
import kotlinx.coroutines.launch
import kotlinx.coroutines.runBlocking
import kotlinx.coroutines.test.StandardTestDispatcher
import kotlinx.coroutines.yield

/** The same coroutines on our microtask dispatcher, or on a single thread that also runs its own timers. */
class CoroutineWorkloads(ours: Boolean) : AutoCloseable {
    private val owner: AutoCloseable =
        if (ours) PhaseLoop.start() else Executors.newSingleThreadScheduledExecutor().asCoroutineDispatcher()
    private val dispatcher = if (owner is PhaseLoop) owner.dispatchers.microtask else owner as CoroutineDispatcher

    fun yields(count: Int) = runBlocking(dispatcher) { repeat(count) { yield() } }

    fun launchAndDelay(count: Int) = runBlocking(dispatcher) { launchAll(count) { 1 } }

    fun awaitLoop(count: Int) = runBlocking(dispatcher) { repeat(count) { Promise.resolve("value").await() } }

    override fun close() = owner.close()

    companion object {
        @JvmStatic
        fun delayOnLoop(loop: PhaseLoop, count: Int, millis: IntToLongFunction) =
            CoroutineScope(loop.dispatchers.microtask).launchAll(count, millis)

        @JvmStatic
        fun delayOnTestScheduler(count: Int, millis: IntToLongFunction) {
            val dispatcher = StandardTestDispatcher()
            CoroutineScope(dispatcher).launchAll(count, millis)
            dispatcher.scheduler.advanceUntilIdle()
        }

        private fun CoroutineScope.launchAll(count: Int, millis: IntToLongFunction) =
            repeat(count) { index -> launch { delay(millis.applyAsLong(index)) } }
    }
}
