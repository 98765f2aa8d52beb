package io.phaseloop.coroutines

import io.phaseloop.LoopClosedException
import io.phaseloop.PhaseLoop
import io.phaseloop.events.Event
import io.phaseloop.events.EventEmitter
import io.phaseloop.stream.ByteStream
import kotlinx.coroutines.delay
import kotlinx.coroutines.flow.catch
import kotlinx.coroutines.flow.collect
import kotlinx.coroutines.flow.first
import kotlinx.coroutines.flow.map
import kotlinx.coroutines.flow.take
import kotlinx.coroutines.flow.toList
import org.assertj.core.api.Assertions.assertThat
import org.junit.jupiter.api.Test
import org.junit.jupiter.api.assertThrows
import org.junit.jupiter.params.ParameterizedTest
import org.junit.jupiter.params.provider.CsvSource

class SourcesTest {
    private val log = mutableListOf<String>()
    private val number = Event.named<Int>("number")

    @ParameterizedTest
    @CsvSource("ERROR, 1 2 3 IllegalStateException", "DROP_OLDEST, 1 4 5 Boom", "DROP_LATEST, 1 2 3 Boom")
    fun burstBeyondTheCapacityFollowsThePolicyAndAFailureStaysBehindIt(
        overflow: EventOverflow,
        expected: String,
    ) {
        runVirtual { loop ->
            val emitter = EventEmitter()
            emitter.on(Event.ERROR) {}
            loop.setImmediate {
                (1..5).forEach { emitter.emit(number, it) }
                emitter.emit(Event.ERROR, Boom())
            }
            emitter.events(number, 2, overflow).catch { log += it.javaClass.simpleName }.collect { log += "$it" }
        }
        assertThat(log.joinToString(" ")).isEqualTo(expected)
    }

    @Test
    fun occurrencesCountAnEventWithNoValue() {
        runVirtual { loop ->
            val emitter = EventEmitter()
            val ping = Event.named<Void?>("ping")
            loop.setImmediate { repeat(2) { emitter.emit(ping) } }
            assertThat(emitter.occurrences(ping, 2, EventOverflow.ERROR).first { it > 0 }).isEqualTo(1L)
        }
    }

    @Test
    fun endingEventCompletesTheFlowBehindWhatIsWaiting() {
        val heard = runVirtual { loop ->
            val emitter = EventEmitter()
            val done = Event.named<Void?>("done")
            loop.setImmediate {
                (1..3).forEach { emitter.emit(number, it) }
                emitter.emit(done)
                emitter.emit(number, 4)
            }
            emitter.events(number, 9, EventOverflow.ERROR, until = done).toList()
        }
        assertThat(heard).containsExactly(1, 2, 3)
    }

    @Test
    fun collectionThatStopsRemovesItsListeners() {
        runVirtual { loop ->
            val emitter = EventEmitter()
            loop.setImmediate { emitter.emit(number, 7) }
            assertThat(emitter.events(number, 1, EventOverflow.ERROR).first()).isEqualTo(7)
            assertThat(emitter.eventNames()).isEmpty()
        }
    }

    @Test
    fun collectorOnAnotherThreadGetsEventsAndHearsOfTheClosing() {
        PhaseLoop.start().use { loop ->
            val emitter =
                object : EventEmitter(loop) {
                    override fun listenerAdded(event: Event<*>) {
                        if (event === number) loop.nextTick { emit(number, 7) }
                    }
                }
            val events = emitter.events(number, 1, EventOverflow.ERROR)
            assertThrows<LoopClosedException> { blocking { events.collect { loop.shutdown().apply { log += "$it" } } } }
        }
        assertThat(log).containsExactly("7")
    }

    @Test
    fun streamIsPausedWhileItsCollectorIsBusy() {
        runVirtual { loop ->
            val stream = Counting(loop, 10)
            val firstBytes =
                stream.asFlow().map { chunk ->
                    delay(5)
                    assertThat(stream.read - chunk[0]).isLessThanOrEqualTo(2)
                    chunk[0].toInt()
                }
            assertThat(firstBytes.toList()).isEqualTo((0..9).toList())
        }
    }

    @Test
    fun collectorThatStopsDestroysTheStream() {
        runVirtual { loop ->
            val stream = Counting(loop, 10)
            stream.asFlow().take(2).collect()
            assertThat(stream.isDestroyed).isTrue()
            assertThat(stream.read).isLessThan(10)
        }
    }

    @Test
    fun failureBeforeTheCollectionIsKeptForItsOneCollector() {
        runVirtual { loop ->
            val stream = Counting(loop, 10)
            val chunks = stream.asFlow()
            stream.destroy(Boom())
            delay(1)
            assertThrows<Boom> { chunks.collect() }
            assertThat(assertThrows<IllegalStateException> { chunks.collect() }).hasMessageContaining("one subscriber")
        }
    }

    /** Reads numbered chunks, each enough to fill the stream, for as long as there is room. */
    private class Counting(
        loop: PhaseLoop,
        private val chunks: Int,
    ) : ByteStream(loop) {
        var read = 0

        override fun pull() {
            while (hasRoom()) if (read < chunks) push(ByteArray(64 * 1024).also { it[0] = read++.toByte() })
            else pushEnd()
        }

        override fun release(cause: Throwable?) = queueClose {}
    }
}
