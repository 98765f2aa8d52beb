package io.phaseloop.manual

import io.phaseloop.AsyncLocal
import io.phaseloop.PhaseLoop
import io.phaseloop.coroutines.asContextElement
import io.phaseloop.coroutines.await
import io.phaseloop.coroutines.awaitCheck
import io.phaseloop.coroutines.dispatchers
import io.phaseloop.coroutines.emitOn
import io.phaseloop.coroutines.offloadDispatcher
import io.phaseloop.coroutines.promise
import io.phaseloop.coroutines.runPhaseLoop
import io.phaseloop.coroutines.runTest
import java.io.File
import java.time.Duration
import kotlinx.coroutines.Dispatchers
import kotlinx.coroutines.delay
import kotlinx.coroutines.flow.flowOf
import kotlinx.coroutines.flow.flowOn
import kotlinx.coroutines.launch
import kotlinx.coroutines.withContext
import kotlinx.coroutines.withTimeoutOrNull
import org.assertj.core.api.Assertions.assertThat
import org.junit.jupiter.api.Test
import org.junit.jupiter.api.io.TempDir

class CoroutinesPageTest {
    private val printed = mutableListOf<String>()

    private fun println(line: Any?) {
        printed += "$line"
    }

    @Test
    fun offloadsAndChoosesAPhase(@TempDir folder: File) {
        val file = folder.resolve("note.txt").apply { writeText("read") }
        // snippet
        val text = runPhaseLoop { loop ->
            val content = withContext(loop.offloadDispatcher) { file.readText() }
            loop.awaitCheck()
            "$content in ${loop.phase()}" // CHECK
        }
        // end snippet
        assertThat(text).isEqualTo("read in CHECK")
    }

    @Test
    fun dispatchers() {
        // snippet
        runPhaseLoop { loop ->
            launch(loop.dispatchers.check) { println("immediate") }
            launch { println("microtask") }
            launch(loop.dispatchers.nextTick) { println("nextTick") }
            println(loop.phase())
            loop.awaitCheck()
            println(loop.phase())
        }
        // end snippet
        assertThat(printed).containsExactly("MAIN", "nextTick", "microtask", "immediate", "CHECK")
    }

    @Test
    fun asyncFunction() {
        // snippet
        PhaseLoop.run { loop ->
            val answer = loop.promise {
                println("starts at once")
                loop.sleep(10).await()
                42
            }
            answer.thenAccept { println(it) }
            println("main ends")
        }
        // end snippet
        assertThat(printed).containsExactly("starts at once", "main ends", "42")
    }

    @Test
    fun flowOnAgainstEmitOn() {
        runPhaseLoop { loop ->
            // snippet
            fun show(element: Int) {
                println("$element in ${loop.phase()}")
                loop.nextTick { println("tick") }
            }

            flowOf(1, 2).flowOn(loop.dispatchers.check).collect(::show)
            flowOf(1, 2).emitOn(loop.dispatchers.check).collect(::show)
            // end snippet
        }
        assertThat(printed.take(4)).containsExactly("1 in MICROTASK", "2 in MICROTASK", "tick", "tick")
        assertThat(printed.drop(4)).containsExactly("1 in CHECK", "tick", "2 in CHECK", "tick")
    }

    @Test
    fun asyncLocal() {
        runPhaseLoop {
            // snippet
            val requestId = AsyncLocal<String>()
            launch(requestId.asContextElement("r-17")) {
                withContext(Dispatchers.IO) { println(requestId.get()) }
            }
            // end snippet
        }
        assertThat(printed).containsExactly("r-17")
    }

    @Test
    fun virtualTime() {
        // snippet
        PhaseLoop.builder().driver().use { driver ->
            driver.runTest {
                assertThat(withTimeoutOrNull(60_000) { delay(90_000) }).isNull()
            }
            assertThat(driver.clock().elapsed()).isEqualTo(Duration.ofMinutes(1))
        }
        // end snippet
    }
}
