package io.phaseloop.conformance

import io.phaseloop.LoopClosedException
import io.phaseloop.PhaseLoop
import io.phaseloop.Promise
import io.phaseloop.coroutines.asFlow
import io.phaseloop.fs.LoopFiles
import io.phaseloop.net.TcpServer
import io.phaseloop.net.TcpSocket
import io.phaseloop.reactor.ReactorLoop
import io.phaseloop.rxjava.RxLoop
import io.phaseloop.stream.ByteStream
import io.reactivex.rxjava3.schedulers.Schedulers as RxSchedulers
import java.io.ByteArrayOutputStream
import java.nio.file.Files
import java.nio.file.NoSuchFileException
import java.nio.file.Path
import java.util.concurrent.Callable
import java.util.concurrent.CompletableFuture
import kotlin.random.Random
import kotlinx.coroutines.flow.takeWhile
import kotlinx.coroutines.runBlocking
import org.assertj.core.api.Assertions.assertThat
import org.assertj.core.api.Assertions.catchThrowable
import org.junit.jupiter.api.AfterEach
import org.junit.jupiter.api.io.TempDir
import org.junit.jupiter.params.ParameterizedTest
import org.junit.jupiter.params.provider.EnumSource
import reactor.core.scheduler.Schedulers

/** Blocks, and hands over chunks off the loop for as long as the function returns true. */
private typealias Reader = ((ByteArray) -> Boolean) -> Unit

/** Each library's view of a real socket and a real file, consumed off the loop. */
class RealStreamsTest {
    enum class Library {
        REACTOR {
            override fun wrap(stream: ByteStream): Reader {
                val flux = ReactorLoop.flux(stream).publishOn(Schedulers.boundedElastic(), 1)
                return { more -> flux.takeWhile(more).blockLast() }
            }
        },
        RXJAVA {
            override fun wrap(stream: ByteStream): Reader {
                val flowable = RxLoop.flowable(stream).observeOn(RxSchedulers.io(), false, 1)
                return { more -> flowable.takeWhile { more(it) }.ignoreElements().blockingAwait() }
            }
        },
        COROUTINES {
            override fun wrap(stream: ByteStream): Reader {
                val flow = stream.asFlow()
                return { more -> runBlocking { flow.takeWhile { more(it) }.collect {} } }
            }
        };

        abstract fun wrap(stream: ByteStream): Reader
    }

    private val uncaught = mutableListOf<Throwable>()
    private val loop = PhaseLoop.builder().onUncaughtException { uncaught.add(it) }.start()

    @AfterEach
    fun closeLoop() {
        loop.close()
        assertThat(uncaught).isEmpty()
    }

    @ParameterizedTest
    @EnumSource
    fun aFileArrivesWhole(library: Library, @TempDir folder: Path) {
        val data = Random(1).nextBytes(1_000_000)
        val file = Files.write(folder.resolve("file"), data)
        val read = onLoop { library.wrap(LoopFiles.createReadStream(loop, file, 3000)) }
        assertThat(read.all()).isEqualTo(data)
    }

    @ParameterizedTest
    @EnumSource
    fun aFailureBeforeTheSubscriptionIsKept(library: Library, @TempDir folder: Path) {
        val closed = CompletableFuture<Unit>()
        val read = onLoop {
            val stream = LoopFiles.createReadStream(loop, folder.resolve("missing"))
            stream.on(ByteStream.CLOSE) { closed.complete(Unit) }
            library.wrap(stream)
        }
        closed.get()
        assertThat(causesOf { read.all() }).hasAtLeastOneElementOfType(NoSuchFileException::class.java)
    }

    @ParameterizedTest
    @EnumSource
    fun aSlowConsumerStallsTheSenderAndLosesNothing(library: Library) {
        val data = Random(2).nextBytes(32 shl 20)
        val (read, peer) = connect(library) { it.end(data) }
        val received = ByteArrayOutputStream()
        var unsentWhileBusy = 0L
        read { chunk ->
            if (received.size() == 0) {
                // Each round trip is a poll phase, in which a socket that ignored demand would read on.
                repeat(1000) { unsentWhileBusy = onLoop { peer.writableLength() } }
            }
            received.writeBytes(chunk)
            true
        }
        assertThat(unsentWhileBusy).isPositive()
        assertThat(received.toByteArray().contentEquals(data)).isTrue()
    }

    @ParameterizedTest
    @EnumSource
    fun cancellingClosesTheConnection(library: Library) {
        val closed = CompletableFuture<Unit>()
        val (read, _) =
            connect(library) { peer ->
                peer.on(ByteStream.CLOSE) { closed.complete(Unit) }
                peer.write("x")
            }
        read { false }
        assertThat(closed.get()).isEqualTo(Unit)
    }

    @ParameterizedTest
    @EnumSource
    fun closingTheLoopFailsTheConsumer(library: Library) {
        val (read, _) = connect(library) { it.write("x") }
        val causes = causesOf {
            read {
                loop.shutdown()
                true
            }
        }
        assertThat(causes).hasAtLeastOneElementOfType(LoopClosedException::class.java)
    }

    /** The client's reader, and the server's end of the connection. */
    private fun connect(library: Library, onPeer: (TcpSocket) -> Unit): Pair<Reader, TcpSocket> {
        val peer = CompletableFuture<TcpSocket>()
        val read = onLoop {
            val server = TcpServer(loop).listen(0)
            server.on(TcpServer.CONNECTION) {
                onPeer(it)
                peer.complete(it)
            }
            library.wrap(TcpSocket.connect(loop, server.port()))
        }
        return read to peer.get()
    }

    private fun <T : Any> onLoop(action: () -> T): T = loop.submit(Callable { Promise.resolve(action()) }).get()

    private fun Reader.all(): ByteArray {
        val received = ByteArrayOutputStream()
        this {
            received.writeBytes(it)
            true
        }
        return received.toByteArray()
    }

    /** Blocking operators wrap a checked exception. */
    private fun causesOf(action: () -> Unit): List<Throwable> =
        generateSequence<Throwable>(catchThrowable(action)) { it.cause }.toList()
}
