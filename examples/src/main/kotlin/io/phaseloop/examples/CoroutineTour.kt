@file:JvmName("CoroutineTour")

package io.phaseloop.examples

import io.phaseloop.PhaseLoop
import io.phaseloop.coroutines.dispatchers
import io.phaseloop.coroutines.scope
import java.util.function.Consumer
import kotlinx.coroutines.launch
import kotlinx.coroutines.withContext

/** The program of [Tour], in coroutines. */
fun coroutines(loop: PhaseLoop, say: Consumer<String>) {
    val on = loop.dispatchers
    loop.scope.launch(on.timers) { say.accept("timer") }
    loop.scope.launch(on.check) { say.accept("immediate") }
    loop.scope.launch(on.microtask) {
        say.accept("microtask")
        withContext(on.nextTick) { say.accept("nextTick queued by the microtask") }
    }
    loop.scope.launch(on.nextTick) { say.accept("nextTick") }
    say.accept("sync")
}
