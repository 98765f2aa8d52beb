package io.phaseloop.async;

import io.phaseloop.PhaseLoop;
import io.phaseloop.Promise;
import io.phaseloop.Resolvers;
import io.phaseloop.spi.LoopPort;
import java.util.ArrayDeque;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/**
 * An iterator over a source that pushes, with the rules of Node's {@code events.on}: values wait for the reader, a
 * failure comes after them and only once, and then comes the end. Extend it to read a callback API in a
 * for-await loop. Loop thread only.
 *
 * @param <T> the values
 */
public abstract class PushIterator<T extends @Nullable Object> implements AsyncIterator<T> {
    private final PhaseLoop loop;
    private final LoopPort port;
    private final Queue<Next<T>> unread = new ArrayDeque<>();
    private final Queue<Resolvers<Next<T>>> readers = new ArrayDeque<>();
    private @Nullable Throwable unreadFailure;
    private boolean ended;

    /** An iterator whose promises belong to the loop. */
    protected PushIterator(PhaseLoop loop) {
        this.loop = loop;
        this.port = LoopPort.of(loop);
    }

    /** A reader has begun to wait. */
    protected void wanted() {}

    /** Stop pushing. Called once. */
    protected abstract void detach();

    @Override
    public final Promise<Next<T>> next() {
        Resolvers<Next<T>> reader = newReader("next");
        if (!unread.isEmpty()) {
            reader.resolve(unread.remove());
        } else if (unreadFailure != null) {
            reader.reject(unreadFailure);
            unreadFailure = null;
        } else if (ended) {
            reader.resolve(Next.end());
        } else {
            readers.add(reader);
            wanted();
        }
        return reader.promise();
    }

    @Override
    public final Promise<Next<T>> close() {
        Resolvers<Next<T>> closer = newReader("close");
        end(null);
        closer.resolve(Next.end());
        return closer.promise();
    }

    /** Whether a {@code next()} is waiting. */
    protected final boolean hasReaders() {
        return !readers.isEmpty();
    }

    /** Gives the value to the oldest waiting {@code next()}, or keeps it for a later one. */
    protected final void push(T value) {
        if (hasReaders()) {
            readers.remove().resolve(Next.of(value));
        } else if (!ended) {
            unread.add(Next.of(value));
        }
    }

    /** Ends the values, with a failure unless that is null. The first call decides. */
    protected final void end(@Nullable Throwable failure) {
        if (ended) {
            return;
        }
        ended = true;
        if (failure != null && hasReaders()) {
            readers.remove().reject(failure);
        } else {
            unreadFailure = failure;
        }
        while (hasReaders()) {
            readers.remove().resolve(Next.end());
        }
        detach();
    }

    private Resolvers<Next<T>> newReader(String method) {
        port.checkThread(method);
        return loop.withResolvers();
    }
}
