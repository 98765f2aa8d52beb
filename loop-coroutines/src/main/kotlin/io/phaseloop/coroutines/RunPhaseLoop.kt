package io.phaseloop.coroutines

import io.phaseloop.LoopBuilder
import io.phaseloop.LoopClosedException
import io.phaseloop.LoopDriver
import io.phaseloop.PhaseLoop
import io.phaseloop.spi.LoopPort
import io.phaseloop.spi.TestKit
import java.util.concurrent.CompletableFuture
import kotlinx.coroutines.CoroutineScope
import kotlinx.coroutines.CoroutineStart
import kotlinx.coroutines.async

/**
 * Like [PhaseLoop.run] for a suspending main: blocks until [block] and its children have ended and nothing else keeps
 * the loop alive, and returns the block's value. Any thread that is not inside a callback.
 *
 * The block starts in `MAIN` and continues on the microtask dispatcher, like an async function. If it fails, the loop
 * is closed by [PhaseLoop.shutdownNow] and the failure is thrown from here. It is a call, which a closing loop finishes
 * if it can. If it is cut short, a [LoopClosedException] is thrown.
 */
public fun <T> runPhaseLoop(
    builder: LoopBuilder = PhaseLoop.builder(),
    block: suspend CoroutineScope.(loop: PhaseLoop) -> T,
): T {
    val outcome = CompletableFuture<Result<T>>()
    try {
        builder.run { loop ->
            loop.startMain(block) { result ->
                outcome.complete(result).also { if (result.isFailure) loop.shutdownNow() }
            }
        }
    } catch (abort: Throwable) {
        if (!outcome.complete(Result.failure(abort))) outcome.join().ownFailure()?.let(abort::addSuppressed)
        throw abort
    }
    return outcome.join().getOrThrow()
}

/**
 * Runs a suspending test body on this driver's virtual time, and advances until the body and its children have ended.
 * The driver's thread only. The body starts at once and continues on the microtask dispatcher; the loop stays open.
 *
 * It throws the body's failure, an uncaught exception of the loop, or, with `loop-test` present, an error that a
 * library would only log. It waits for other threads as [LoopDriver.await] does.
 */
public fun LoopDriver.runTest(body: suspend CoroutineScope.(loop: PhaseLoop) -> Unit) {
    val port = LoopPort.of(loop())
    port.checkThread("runTest")
    check(!LoopPort.isInCallback()) { "runTest() was called inside a callback of a loop. Call the body directly." }
    TestKit.find().routeErrorsTo(loop()).use {
        val outcome = CompletableFuture<Result<Unit>>()
        // By way of the poll phase, behind any failure that another thread has reported.
        loop().startMain(body) { result -> port.deliver { outcome.complete(result) } }
        await(outcome).getOrThrow()
    }
}

/** [accept] answers false if it is too late to hear the outcome, as after an abort. A failure is then reported. */
private fun <T> PhaseLoop.startMain(block: suspend CoroutineScope.(PhaseLoop) -> T, accept: (Result<T>) -> Boolean) {
    val port = LoopPort.of(this)
    coroutines.mainScope
        .async(start = CoroutineStart.UNDISPATCHED) { block(this@startMain) }
        .onOutcome { result ->
            if (!accept(result)) result.ownFailure()?.let(port::reportUncaught)
        }
}
