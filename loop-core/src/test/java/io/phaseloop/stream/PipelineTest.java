package io.phaseloop.stream;

import static io.phaseloop.fs.LoopFiles.createReadStream;
import static io.phaseloop.fs.LoopFiles.createWriteStream;
import static io.phaseloop.stream.Streams.pipeline;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import io.phaseloop.AbortController;
import io.phaseloop.AbortException;
import io.phaseloop.AbortSignal;
import io.phaseloop.LoopClosedException;
import io.phaseloop.PhaseLoop;
import io.phaseloop.Promise;
import io.phaseloop.async.AsyncIterator;
import io.phaseloop.async.Next;
import io.phaseloop.fs.FileWriteStream;
import io.phaseloop.net.TcpServer;
import io.phaseloop.net.TcpSocket;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.CharBuffer;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.concurrent.SubmissionPublisher;
import java.util.function.Consumer;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PipelineTest {
    private final List<String> log = new ArrayList<>();
    private final List<Throwable> failures = new ArrayList<>();
    private final byte[] data = new byte[1_000_000];
    private Path in;
    private Path out;
    private Path missing;

    @BeforeEach
    void createFile(@TempDir Path folder) throws IOException {
        new Random(1).nextBytes(data);
        in = Files.write(folder.resolve("in"), data);
        out = folder.resolve("out");
        missing = folder.resolve("no").resolve("file");
    }

    @Test
    void aFileIsCopiedAndBothAreClosedFirst() throws Exception {
        PhaseLoop.run(loop -> {
            ByteStream source = createReadStream(loop, in);
            FileWriteStream sink = createWriteStream(loop, out);
            report(pipeline(source, sink), source, sink);
        });
        assertThat(log).containsExactly("fulfilled, closed [true, true]");
        assertThat(Files.mismatch(in, out)).isEqualTo(-1);
    }

    @Test
    void bytesAndTextMayBeMixed() {
        PhaseLoop.run(
                loop -> pipeline(Values.of("é", new byte[] {'!'}, CharBuffer.wrap("?")), createWriteStream(loop, out)));
        assertThat(out).usingCharset(UTF_8).hasContent("é!?");
    }

    @Test
    void aPublisherOnAnotherThreadIsCopied() {
        PhaseLoop.run(loop -> {
            SubmissionPublisher<String> publisher = new SubmissionPublisher<>();
            report(pipeline(publisher, createWriteStream(loop, out)));
            publisher.submit("one ");
            publisher.submit("two");
            publisher.close();
        });
        assertThat(log).containsExactly("fulfilled, closed []");
        assertThat(out).hasContent("one two");
    }

    @Test
    void theSourceIsReadOnlyWhileTheSinkHasRoom() {
        Values<byte[]> source = new Values<>(Collections.nCopies(1000, new byte[1024]));
        PhaseLoop.run(loop -> {
            FileWriteStream sink = createWriteStream(loop, out);
            sink.once(FileWriteStream.DRAIN, none -> log.add(source.reads + " reads"));
            pipeline(source, sink);
        });
        assertThat(log).containsExactly("64 reads");
        assertThat(out).hasSize(1_024_000);
    }

    @Test
    void aSinkThatAlwaysHasRoomDoesNotStarveTheLoop() {
        // Too little in all to fill a buffer, as with a peer that reads as fast as it is written to.
        Values<String> source = new Values<>(Collections.nCopies(5_000, "x"));
        PhaseLoop.run(loop -> connect(loop, peer -> {
                    report(pipeline(source, peer));
                    loop.setImmediate(() -> log.add("a turn before the end: " + (source.reads < 5_000)));
                })
                .resume());
        assertThat(log).containsExactly("a turn before the end: true", "fulfilled, closed []");
    }

    @Test
    void aSourceThatFailsClosesTheSink() {
        PhaseLoop.run(loop -> {
            ByteStream source = createReadStream(loop, missing);
            FileWriteStream sink = createWriteStream(loop, out);
            report(pipeline(source, sink), source, sink);
        });
        assertRejected(NoSuchFileException.class, "[true, true]");
    }

    @Test
    void aSinkThatFailsClosesTheSource() {
        PhaseLoop.run(loop -> {
            ByteStream source = createReadStream(loop, in);
            FileWriteStream sink = createWriteStream(loop, missing);
            report(pipeline(source, sink), source, sink);
        });
        assertRejected(NoSuchFileException.class, "[true, true]");
    }

    @Test
    void aSinkThatFailsCancelsASilentPublisher() {
        SubmissionPublisher<String> publisher = new SubmissionPublisher<>(Runnable::run, 1);
        PhaseLoop.run(loop -> report(pipeline(publisher, createWriteStream(loop, missing))));
        assertRejected(NoSuchFileException.class, "[]");
        assertThat(publisher.hasSubscribers()).isFalse();
    }

    @Test
    void aSinkThatIsClosedMeanwhileOrBeforeIsAFailure() {
        Values<byte[]> source = new Values<>(Collections.nCopies(100, data));
        PhaseLoop.run(loop -> {
            FileWriteStream sink = createWriteStream(loop, out);
            sink.once(FileWriteStream.DRAIN, none -> sink.destroy());
            report(pipeline(source, sink)).thenRun(() -> report(pipeline(Values.of("x"), sink)));
        });
        assertThat(failures)
                .hasSize(2)
                .allSatisfy(failure -> assertThat(failure)
                        .hasMessageContainingAll(out.toString(), "before pipeline() had written everything"));
        assertThat(source.closed).isTrue();
    }

    @Test
    void aValueOfAnotherTypeIsNamed() {
        Values<Integer> source = Values.of(1);
        PhaseLoop.run(loop -> report(pipeline(source, createWriteStream(loop, out))));
        assertThat(failures).singleElement().asString().contains("java.lang.Integer");
        assertThat(source.closed).isTrue();
    }

    @Test
    void anAbortClosesAStreamThatItsTransformIsWaitingFor() {
        PhaseLoop.run(loop -> {
            AbortController controller = new AbortController();
            TcpSocket silent = connect(loop, peer -> controller.abort());
            FileWriteStream sink = createWriteStream(loop, out);
            // Like a generator in an await, it does not pass a close on.
            report(
                    pipeline(silent, input -> new Deaf<>(input.asyncIterator()), sink, controller.signal()),
                    silent,
                    sink);
        });
        assertRejected(AbortException.class, "[true, true]");
    }

    @Test
    void aSignalThatIsAlreadyAbortedClosesBothEnds() {
        PhaseLoop.run(loop -> {
            ByteStream source = createReadStream(loop, in);
            FileWriteStream sink = createWriteStream(loop, out);
            report(pipeline(source, sink, AbortSignal.abort()), source, sink);
        });
        assertRejected(AbortException.class, "[true, true]");
    }

    @Test
    void aSocketThatIsPipedIntoItselfEndsOnlyAfterItsLastAnswer() {
        ByteArrayOutputStream received = new ByteArrayOutputStream();
        PhaseLoop.run(loop -> {
            TcpSocket client = connect(loop, peer -> report(pipeline(peer, peer)));
            client.on(TcpSocket.DATA, received::writeBytes);
            client.end(data);
        });
        assertThat(log).containsExactly("fulfilled, closed []");
        assertThat(Arrays.mismatch(received.toByteArray(), data)).isEqualTo(-1);
    }

    @Test
    void aSocketThatEndsWithItsPeerPointsToHalfOpen() {
        SubmissionPublisher<String> silent = new SubmissionPublisher<>(Runnable::run, 1);
        PhaseLoop.run(loop ->
                connect(loop, peer -> report(pipeline(silent, peer))).end());
        assertThat(failures).singleElement().asString().contains("allowHalfOpen(true)");
    }

    @Test
    void aSecondPipelineOfOneStreamIsRefusedAndTheFirstGetsAll() {
        PhaseLoop.run(loop -> {
            ByteStream source = createReadStream(loop, in);
            report(pipeline(source, createWriteStream(loop, out)));
            try (FileWriteStream second = createWriteStream(loop, out.resolveSibling("second"))) {
                assertThatIllegalStateException()
                        .isThrownBy(() -> pipeline(source, second))
                        .withMessageContainingAll("already copying", out.toString());
            }
        });
        assertThat(log).containsExactly("fulfilled, closed []");
        assertThat(out).hasBinaryContent(data);
    }

    @Test
    void aSocketMayBePipedAgainOnceAPipelineIsDoneWithIt() {
        PhaseLoop.run(loop -> {
            TcpSocket client = connect(loop, peer -> peer.end("rest"));
            pipeline(client, unread -> Values.of("first"), createWriteStream(loop, out))
                    .thenRun(() -> report(pipeline(client, createWriteStream(loop, out))));
        });
        assertThat(out).hasContent("rest");
    }

    @Test
    void aTransformThatReturnsNullIsNamed() {
        PhaseLoop.run(
                loop -> report(pipeline(createReadStream(loop, in), input -> null, createWriteStream(loop, out))));
        assertThat(failures).singleElement().asString().contains("transform of pipeline() returned null");
    }

    @Test
    void closingTheLoopFailsItAndKeepsWhatTheSinkHadAccepted() {
        PhaseLoop.run(loop -> {
            FileWriteStream sink = createWriteStream(loop, out);
            sink.write("accepted");
            report(pipeline(createReadStream(loop, in), sink), sink);
            loop.shutdownNow();
        });
        assertRejected(LoopClosedException.class, "[true]");
        assertThat(out).hasContent("accepted");
    }

    private static TcpSocket connect(PhaseLoop loop, Consumer<TcpSocket> onPeer) {
        TcpServer server = new TcpServer(loop, onPeer).listen(0);
        server.on(TcpServer.CONNECTION, peer -> server.close());
        return TcpSocket.connect(loop, server.port());
    }

    private Promise<Void> report(Promise<Void> pipeline, LoopStream... ends) {
        Consumer<String> note = outcome -> log.add(outcome + ", closed "
                + Arrays.stream(ends).map(LoopStream::isClosed).toList());
        return pipeline.thenAccept(none -> note.accept("fulfilled"), failure -> {
            failures.add(failure);
            note.accept("rejected");
        });
    }

    private void assertRejected(Class<? extends Throwable> type, String closed) {
        assertThat(log).containsExactly("rejected, closed " + closed);
        assertThat(failures).singleElement().isInstanceOf(type);
    }

    private record Deaf<T>(AsyncIterator<T> inner) implements AsyncIterator<T> {
        @Override
        public Promise<Next<T>> next() {
            return inner.next();
        }

        @Override
        public Promise<Next<T>> close() {
            return Promise.<Next<T>>withResolvers().promise();
        }
    }
}
