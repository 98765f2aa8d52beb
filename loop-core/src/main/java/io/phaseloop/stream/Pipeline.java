package io.phaseloop.stream;

import io.phaseloop.AbortSignal;
import io.phaseloop.LoopClosedException;
import io.phaseloop.Promise;
import io.phaseloop.Registration;
import io.phaseloop.Resolvers;
import io.phaseloop.Settled;
import io.phaseloop.async.AsyncIterable;
import io.phaseloop.async.AsyncIterator;
import io.phaseloop.async.Next;
import io.phaseloop.spi.Aborts;
import io.phaseloop.spi.LoopPort;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One run of {@link Streams#pipeline}. Loop thread only. */
final class Pipeline {
    /** A socket whose peer keeps up always has room, so a source that never waits would hold the loop for ever. */
    private static final int MOST_WRITES_IN_A_ROW = 256;

    private final ByteSink sink;
    private final LoopPort port;
    private final Resolvers<@Nullable Void> result;
    private final List<Registration> listeners = new ArrayList<>();

    /** The stream that the values come from, if the pipeline knows of one. */
    private final @Nullable ByteStream origin;

    /** Null once it has ended or been closed. */
    private @Nullable AsyncIterator<?> values;

    private @Nullable Throwable failure;
    private int writesInARow;
    private boolean awaitingDrain;
    private boolean finished;

    private Pipeline(@Nullable ByteStream origin, ByteSink sink) {
        this.origin = origin;
        this.sink = sink;
        this.port = LoopPort.of(sink.loop());
        port.checkThread("pipeline");
        this.result = sink.loop().<@Nullable Void>withResolvers();
    }

    static Promise<@Nullable Void> run(
            @Nullable ByteStream origin,
            Supplier<AsyncIterable<?>> source,
            ByteSink sink,
            @Nullable AbortSignal signal) {
        Pipeline pipeline = new Pipeline(origin, sink);
        pipeline.start(source, signal);
        return pipeline.result.promise();
    }

    private void start(Supplier<AsyncIterable<?>> source, @Nullable AbortSignal signal) {
        // Outside the try, so that a refusal does not destroy the stream of another reader.
        if (origin != null) {
            origin.pipeInto(sink);
            listeners.add(origin::unpipe);
        }
        listeners.add(sink.on(LoopStream.ERROR, this::fail));
        listeners.add(sink.on(LoopStream.CLOSE, none -> sinkClosed()));
        listeners.add(sink.on(ByteSink.DRAIN, none -> drained()));
        listeners.add(sink.on(ByteSink.FINISH, none -> sinkFinished()));
        try {
            if (origin != null) {
                listeners.add(origin.on(LoopStream.ERROR, this::fail));
                listeners.add(origin.on(LoopStream.CLOSE, none -> rejectOnceClosed()));
            }
            values = source.get().asyncIterator();
            if (signal != null && signal.aborted()) {
                fail(Aborts.failureFor(signal.reason()));
            } else if (!sink.isWritable()) {
                fail(cutShort());
            } else {
                if (signal != null) {
                    listeners.add(signal.onAbort(reason -> fail(Aborts.failureFor(reason))));
                }
                pull();
            }
        } catch (Throwable thrown) {
            fail(thrown);
        }
    }

    private void pull() {
        try {
            if (values != null) {
                values.next().thenAccept(this::received, this::fail);
            }
        } catch (Throwable thrown) {
            fail(thrown);
        }
    }

    private void received(Next<?> next) {
        if (failure != null) {
            return;
        }
        if (next.done()) {
            values = null;
            sink.end();
        } else if (next.value() instanceof byte[] bytes) {
            wrote(sink.write(bytes));
        } else if (next.value() instanceof CharSequence text) {
            wrote(sink.write(text.toString()));
        } else {
            Object value = next.value();
            fail(new IllegalArgumentException("The source of pipeline() gave "
                    + (value == null ? "null" : "a " + value.getClass().getName()) + ". Give it byte[] or text."));
        }
    }

    private void wrote(boolean hasRoom) {
        awaitingDrain = !hasRoom;
        if (!hasRoom) {
            writesInARow = 0;
        } else if (++writesInARow < MOST_WRITES_IN_A_ROW) {
            pull();
        } else {
            writesInARow = 0;
            sink.loop().setImmediate(this::pull);
        }
    }

    private void drained() {
        if (awaitingDrain) {
            wrote(true);
        }
    }

    private void sinkFinished() {
        finished = values == null;
        if (!finished) {
            fail(cutShort());
        } else if (sink instanceof ByteStream) {
            // It stays open for reading. A file closes next, and that can still fail.
            succeed();
        }
    }

    private void sinkClosed() {
        if (finished && failure == null) {
            succeed();
        } else {
            fail(cutShort());
        }
    }

    private void succeed() {
        if (failure == null) {
            listeners.forEach(Registration::close);
            // A transform need not have read it all. A socket may yet be written to.
            if (origin != null && !(origin instanceof ByteSink)) {
                origin.destroy();
            }
            result.resolve();
        }
    }

    private void fail(Throwable cause) {
        if (failure == null) {
            failure = cause;
            // At the cut every stream closes by itself, and first writes what it has accepted.
            if (!(cause instanceof LoopClosedException && port.isCut())) {
                sink.destroy(cause);
                if (origin != null) {
                    origin.destroy();
                }
            }
            closeValues();
        }
        rejectOnceClosed();
    }

    /** Not awaited, because a generator hears of it only at its next yield, which may never come. */
    private void closeValues() {
        AsyncIterator<?> open = values;
        values = null;
        if (open != null) {
            Promise.tryCompose(open::close).catchingAccept(alsoFailed -> {});
        }
    }

    private void rejectOnceClosed() {
        if (failure != null && sink.isClosed() && (origin == null || origin.isClosed())) {
            listeners.forEach(Registration::close);
            result.reject(failure);
        }
    }

    private Throwable cutShort() {
        if (port.isCut()) {
            return port.closedException();
        }
        boolean peerEnded = sink instanceof ByteStream socket && socket.outcome() instanceof Settled.Fulfilled;
        return new IOException("The " + sink + " was ended or closed before pipeline() had written everything."
                + (peerEnded ? " Its peer has ended, which ends it too unless you use allowHalfOpen(true)." : ""));
    }
}
