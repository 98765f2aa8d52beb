package io.phaseloop.benchmarks

import io.phaseloop.PhaseLoop
import io.phaseloop.coroutines.dispatchers
import io.phaseloop.coroutines.emitOn
import java.util.concurrent.Executor
import java.util.function.IntFunction
import kotlinx.coroutines.CoroutineScope
import kotlinx.coroutines.Dispatchers
import kotlinx.coroutines.asCoroutineDispatcher
import kotlinx.coroutines.flow.asFlow
import kotlinx.coroutines.flow.count
import kotlinx.coroutines.flow.flowOn
import kotlinx.coroutines.launch
import kotlinx.coroutines.runBlocking

/** Coroutines that come from another thread: to the check dispatcher of [ours] or, without that, to [peer]. */
class CoroutineCrossings(private val ours: PhaseLoop?, peer: Executor) {
    private val dispatcher = ours?.dispatchers?.check ?: peer.asCoroutineDispatcher()

    fun collectFromElsewhere(count: Int): Int {
        val source = (1..count).asFlow().flowOn(Dispatchers.Default)
        return runBlocking(dispatcher) { (if (ours == null) source else source.emitOn(dispatcher)).count() }
    }

    fun launchAll(count: Int, tasks: IntFunction<Runnable>) {
        val scope = CoroutineScope(dispatcher)
        repeat(count) { index -> scope.launch { tasks.apply(index).run() } }
    }
}
