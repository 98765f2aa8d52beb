package io.phaseloop.coroutines

import io.phaseloop.LoopBuilder
import io.phaseloop.Phase
import io.phaseloop.PhaseLoop
import io.phaseloop.VirtualClock
import java.lang.ref.WeakReference
import java.time.Duration
import java.util.concurrent.CountDownLatch
import java.util.concurrent.TimeUnit
import kotlin.concurrent.thread
import kotlinx.coroutines.CoroutineScope
import kotlinx.coroutines.Job
import kotlinx.coroutines.runBlocking
import kotlinx.coroutines.withTimeout
import org.assertj.core.api.Assertions.assertThat
import org.junit.jupiter.params.ParameterizedTest
import org.junit.jupiter.params.provider.EnumSource

/** Runs a test for each phase that has a dispatcher. */
@ParameterizedTest
@EnumSource(Phase::class, names = ["NEXT_TICK", "MICROTASK", "TIMERS", "CHECK", "POLL"])
annotation class EachPhase

/** The library's debug mode cannot copy an exception with a field, so tests can compare it by identity. */
class Boom(val id: String = "boom") : RuntimeException(id)

fun virtual(): LoopBuilder = PhaseLoop.builder().clock(VirtualClock())

fun <T> runVirtual(block: suspend CoroutineScope.(PhaseLoop) -> T): T = runPhaseLoop(virtual(), block)

val PhaseLoop.millis: Long
    get() = clock().nanoTime() / 1_000_000

fun PhaseLoop.busy(millis: Long) = (clock() as VirtualClock).busy(Duration.ofMillis(millis))

fun CountDownLatch.awaitOrFail() = assertThat(await(30, TimeUnit.SECONDS)).isTrue()

/** Waits, on a thread that is not the loop's. */
fun <T> blocking(block: suspend CoroutineScope.() -> T): T = runBlocking { withTimeout(30_000, block) }

fun Job.joinBlocking() = blocking { join() }

/** Blocks this thread, the loop's too, until another has run the action. */
fun onAnotherThread(action: () -> Unit) {
    var result: Result<Unit>? = null
    thread { result = runCatching(action) }.join()
    result!!.getOrThrow()
}

@Suppress("ExplicitGarbageCollectionCall")
fun assertCollected(references: List<WeakReference<*>>) {
    val deadline = System.nanoTime() + TimeUnit.SECONDS.toNanos(20)
    while (references.any { it.get() != null } && System.nanoTime() < deadline) System.gc()
    assertThat(references.mapNotNull { it.get() }).isEmpty()
}
