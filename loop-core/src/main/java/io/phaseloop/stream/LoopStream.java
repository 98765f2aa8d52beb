package io.phaseloop.stream;

import static io.phaseloop.internal.Checks.required;

import io.phaseloop.AsyncLocal;
import io.phaseloop.LoopClosedException;
import io.phaseloop.PhaseLoop;
import io.phaseloop.Registration;
import io.phaseloop.events.Event;
import io.phaseloop.events.EventEmitter;
import io.phaseloop.spi.CallContext;
import io.phaseloop.spi.CloseNotice;
import io.phaseloop.spi.LoopPort;
import org.jspecify.annotations.Nullable;

/**
 * What every stream has, whether it reads, writes or does both: it fails at most once, and it closes. {@link ByteStream}
 * adds reading, and {@link ByteSink} writing.
 *
 * <p>As in Node, an event sees the {@link AsyncLocal} values of whatever caused it. An {@link #ERROR}, for one, sees
 * those of the call of {@link #destroy(Throwable)}.
 *
 * <p>It belongs to its loop's thread, unless a method says "any thread".
 */
public abstract class LoopStream extends EventEmitter implements AutoCloseable {
    /** The stream has failed, and will close. At most once; by nextTick, unless the source says otherwise. */
    public static final Event<Throwable> ERROR = Event.ERROR;

    /** The stream has closed, and no event follows. In the close phase, but by nextTick for a file. */
    public static final Event<@Nullable Void> CLOSE = Event.CLOSE;

    final LoopPort port;
    private final CallContext creation;
    private final Registration closeNotice;

    /** The loop holds it weakly, so that a stream which nobody refers to is garbage. */
    private final Notice notice = new Notice();

    private boolean failed;
    private boolean destroyed;
    private boolean closed;

    /** A stream of the given loop. */
    @SuppressWarnings("this-escape") // The loop tells a notice nothing before the current callback returns.
    protected LoopStream(PhaseLoop loop) {
        super(loop);
        this.port = LoopPort.of(loop);
        port.checkThread("new stream");
        this.creation = port.captureContext();
        this.closeNotice = port.onClose(notice);
    }

    /**
     * Closes the stream now, and drops what it holds. {@link #CLOSE} follows. Any thread, any number of times: off the
     * loop the call is posted to the poll phase.
     */
    public final void destroy() {
        runOnLoop(() -> destroyNow(null));
    }

    /** Like {@link #destroy()}, with an {@link #ERROR} before {@link #CLOSE}. Any thread. */
    public final void destroy(Throwable cause) {
        required(cause, "destroy", "cause");
        runOnLoop(() -> destroyNow(cause));
    }

    /**
     * Stops reading, and closes the stream once it has written what it accepted. It does not wait: {@link #CLOSE}
     * follows. Any thread, any number of times.
     */
    @Override
    public void close() {
        destroy();
    }

    /** Whether the stream is closed or about to be. */
    public final boolean isDestroyed() {
        port.checkThread("isDestroyed");
        return destroyed;
    }

    /** Whether {@link #CLOSE} has been emitted, or is being: Node's {@code closed}. */
    public final boolean isClosed() {
        port.checkThread("isClosed");
        return closed;
    }

    /** The stream is being destroyed: free the source, and call {@link #queueClose} now or later. Called once. */
    protected abstract void release(@Nullable Throwable cause);

    /** Has {@link #ERROR} emitted by nextTick. A stream that tells of failures only with {@link #queueClosed} overrides it. */
    protected void queueError(Throwable cause) {
        loop().nextTick(() -> emitError(cause));
    }

    /** The closing loop has cut its waits short. Destroys the stream, unless overridden. */
    protected void loopClosing() {
        destroy();
    }

    /** The loop has ended before {@link #CLOSE}: free what is still open. Called on any thread. */
    protected void loopEnded() {}

    /** Emits {@link #ERROR} now, unless the stream has already done so. It does not destroy the stream. */
    protected final void emitError(Throwable cause) {
        if (!failed) {
            failed = true;
            if (!failReader(cause) || listenerCount(ERROR) > 0) {
                emit(ERROR, cause);
            }
        }
    }

    /** In the close phase, runs {@code first} and then emits {@link #CLOSE}. */
    protected final void queueClose(Runnable first) {
        withCreationValues(() -> loop().queueCloseCallback(() -> {
            guard(first);
            emitClose();
        }));
    }

    /** In place of {@link #queueClose}: emits the failure, if there is one, and {@link #CLOSE} in one nextTick. */
    protected final void queueClosed(@Nullable Throwable failure) {
        loop().nextTick(() -> {
            if (failure != null) {
                guard(() -> emitError(failure));
            }
            emitClose();
        });
    }

    /** Runs the action at once, with the {@link AsyncLocal} values from the stream's creation. */
    protected final void withCreationValues(Runnable action) {
        creation.run(action);
    }

    /** Runs the action at once on the loop's thread. From another, it runs in poll with the values from creation. */
    protected final void runOnLoop(Runnable action) {
        port.runOrDeliver(loop().inLoop() ? action : () -> withCreationValues(action));
    }

    /** Runs a user's code so that what it throws is reported as uncaught, and the stream's own work goes on. */
    protected final void guard(Runnable action) {
        try {
            action.run();
        } catch (Throwable failure) {
            port.reportUncaught(failure);
        }
    }

    /** Tells whoever has claimed the data that no more will come. Returns whether the failure is now theirs. */
    boolean failReader(Throwable cause) {
        return false;
    }

    void dropHeldData() {}

    void beforeClose() {}

    private void destroyNow(@Nullable Throwable cause) {
        if (!destroyed) {
            destroyed = true;
            dropHeldData();
            if (cause != null) {
                queueError(cause);
            }
            release(cause);
        }
    }

    private void emitClose() {
        closeNotice.close();
        beforeClose();
        closed = true;
        emit(CLOSE);
    }

    private final class Notice implements CloseNotice {
        @Override
        public void cut(LoopClosedException why) {
            withCreationValues(() -> {
                // A stream that is already destroyed may have its own error on the way.
                if (!destroyed) {
                    failReader(why);
                    loopClosing();
                }
            });
        }

        @Override
        public void ended(LoopClosedException why) {
            loopEnded();
        }
    }
}
