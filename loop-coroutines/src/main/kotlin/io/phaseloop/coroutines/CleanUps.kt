package io.phaseloop.coroutines

import io.phaseloop.KeepAlive
import io.phaseloop.spi.LoopPort
import kotlinx.coroutines.Job

/**
 * Holds a loop, after the cut, for the `finally` blocks of the coroutines that it has cancelled. Any thread.
 *
 * One that awaits a promise does not count meanwhile. The loop waits anyway for the work that could settle the promise,
 * and if there is none it must be free to end.
 */
internal class CleanUps(private val port: LoopPort) {
    // Loop thread only.
    private var busy = 0
    private var hold: KeepAlive? = null

    fun waitFor(coroutine: Job) {
        count(1)
        coroutine.invokeOnCompletion { count(-1) }
    }

    fun awaitBegan() = count(-1)

    fun awaitEnded() = count(1)

    private fun count(change: Int) = port.runOrDeliver {
        busy += change
        if (busy <= 0) {
            hold?.close()
            hold = null
        } else if (hold == null) {
            hold = port.beginWork("cancelled coroutine")
        }
    }
}
