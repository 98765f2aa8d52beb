package io.phaseloop.stream;

import io.phaseloop.PhaseLoop;
import io.phaseloop.Promise;
import io.phaseloop.Resolvers;
import io.phaseloop.async.AsyncIterable;
import io.phaseloop.async.AsyncIterator;
import io.phaseloop.async.Next;
import io.phaseloop.spi.LoopPort;
import java.io.IOException;
import java.nio.charset.Charset;
import java.util.ArrayDeque;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/** Reads a source of bytes as pieces of text. It asks for a chunk only once the last is used up. Loop thread only. */
final class TextIterator implements AsyncIterator<String> {
    private final PhaseLoop loop;
    private final LoopPort port;
    private final AsyncIterator<byte[]> source;
    private final ChunkDecoder decoder;
    private final Splitter splitter;

    /** While there are any, the source has been asked for a chunk. */
    private final Queue<Resolvers<Next<String>>> readers = new ArrayDeque<>();

    private boolean sourceEnded;
    private boolean closed;

    TextIterator(AsyncIterable<byte[]> bytes, Charset charset, Splitter splitter) {
        this.loop = bytes instanceof LoopStream stream ? stream.loop() : PhaseLoop.current();
        this.port = LoopPort.of(loop);
        this.decoder = new ChunkDecoder(charset);
        this.splitter = splitter;
        this.source = Streams.alone(bytes).asyncIterator();
    }

    @Override
    public Promise<Next<String>> next() {
        port.checkThread("next");
        Next<String> ready;
        try {
            ready = readers.isEmpty() ? poll() : null;
        } catch (IOException tooLong) {
            Resolvers<Next<String>> reader = loop.withResolvers();
            closeAndFail(reader, tooLong);
            return reader.promise();
        }
        if (ready == null) {
            return waitForChunk();
        }
        // These resolvers go nowhere else, so the JIT compiler need not allocate them.
        Resolvers<Next<String>> reader = loop.withResolvers();
        reader.resolve(ready);
        return reader.promise();
    }

    @Override
    public Promise<Next<String>> close() {
        port.checkThread("close");
        closed = true;
        serveReaders();
        return source.close().then(end -> Next.end());
    }

    private Promise<Next<String>> waitForChunk() {
        Resolvers<Next<String>> reader = loop.withResolvers();
        readers.add(reader);
        if (readers.size() == 1) {
            askForChunk();
        }
        return reader.promise();
    }

    /** Null if that takes another chunk. */
    private @Nullable Next<String> poll() throws IOException {
        String piece = closed ? null : splitter.poll(sourceEnded);
        if (piece != null) {
            return Next.of(piece);
        }
        return closed || sourceEnded ? Next.end() : null;
    }

    /** Returns false if that takes another chunk. */
    private boolean answer(Resolvers<Next<String>> reader) {
        try {
            Next<String> ready = poll();
            if (ready == null) {
                return false;
            }
            reader.resolve(ready);
        } catch (IOException tooLong) {
            closeAndFail(reader, tooLong);
        }
        return true;
    }

    private void askForChunk() {
        source.next().thenAccept(this::received).catchingAccept(this::failed);
    }

    private void received(Next<byte[]> chunk) {
        if (!closed) {
            sourceEnded = chunk.done();
            splitter.add(sourceEnded ? decoder.finish() : decoder.decode(chunk.value()));
            serveReaders();
        }
    }

    private void failed(Throwable failure) {
        if (!readers.isEmpty()) {
            closeAndFail(readers.remove(), failure);
            serveReaders();
        }
    }

    private void serveReaders() {
        while (!readers.isEmpty() && answer(readers.element())) {
            readers.remove();
        }
        if (!readers.isEmpty()) {
            askForChunk();
        }
    }

    /** As when a for-await loop is left by a throw, the failure outranks one of closing. */
    private void closeAndFail(Resolvers<Next<String>> reader, Throwable failure) {
        closed = true;
        source.close().thenAccept(end -> reader.reject(failure), alsoFailed -> reader.reject(failure));
    }
}
