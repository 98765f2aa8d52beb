package io.phaseloop.conformance

import io.phaseloop.PhaseLoop
import io.phaseloop.coroutines.await
import io.phaseloop.coroutines.dispatchers
import io.phaseloop.coroutines.promise
import io.phaseloop.coroutines.scope
import java.util.function.Consumer
import kotlinx.coroutines.CoroutineDispatcher
import kotlinx.coroutines.CoroutineStart
import kotlinx.coroutines.delay
import kotlinx.coroutines.launch

/** Performs the ops with `launch` and `delay` on the phase dispatchers, and `async` as a suspending function. */
class CoroutineSurface(private val interpreter: Interpreter) : Consumer<Op> {
    private val loop = PhaseLoop.current()
    private val promises = PromiseOps(interpreter)

    override fun accept(op: Op) {
        when (op.kind()) {
            "nextTick" -> launchOn(loop.dispatchers.nextTick, op)
            "microtask" -> launchOn(loop.dispatchers.microtask, op)
            "immediate" -> launchOn(loop.dispatchers.check, op)
            "poll" -> launchOn(loop.dispatchers.poll, op)
            "timeout" -> timeout(op)
            "async" -> promises.put(op.id(), loop.promise { asyncFunction(op) })
            else -> promises.perform(op)
        }
    }

    private fun launchOn(
        dispatcher: CoroutineDispatcher,
        op: Op,
    ) {
        loop.scope.launch(dispatcher) { interpreter.callback(op) }
    }

    private fun timeout(op: Op) {
        val millis = op.duration().toMillis()
        if (millis <= 0) {
            launchOn(loop.dispatchers.timers, op)
        } else {
            // A dispatched start would be a timer of its own, before that of the delay.
            loop.scope.launch(loop.dispatchers.timers, CoroutineStart.UNDISPATCHED) {
                delay(millis)
                interpreter.callback(op)
            }
        }
    }

    private suspend fun asyncFunction(op: Op) {
        interpreter.callback(op)
        for (step in op.steps()) {
            promises.get(step.text("await")).await()
            interpreter.callback(step)
        }
        if (op.fails()) throw Interpreter.Failure(op.id())
    }

    companion object {
        @JvmStatic fun replay(program: Program): List<String> = Interpreter.replay(program, ::CoroutineSurface)
    }
}
