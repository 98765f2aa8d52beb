package io.phaseloop.stream;

import static io.phaseloop.internal.Checks.required;

import io.phaseloop.AsyncLocal;
import io.phaseloop.LoopClosedException;
import io.phaseloop.PhaseLoop;
import io.phaseloop.Registration;
import io.phaseloop.Settled;
import io.phaseloop.events.Event;
import io.phaseloop.events.EventEmitter;
import io.phaseloop.spi.CloseNotice;
import io.phaseloop.spi.LoopPort;
import java.io.IOException;
import java.util.concurrent.Flow;
import org.jspecify.annotations.Nullable;

/**
 * Bytes that arrive in chunks, from a socket or a file, with the events of Node's {@code Readable}.
 *
 * <p>Nothing is emitted until a {@link #DATA} listener, {@link #resume()} or a subscriber of {@link #publisher()} asks.
 * Meanwhile the stream holds about 64 KiB, or one chunk of a file, and then stops reading. Events see the {@link AsyncLocal} values from the
 * stream's creation.
 *
 * <p>It belongs to its loop's thread, unless a method says "any thread".
 */
public abstract class ByteStream extends EventEmitter {
    /** A chunk, which the listener may keep. In the poll phase, or by nextTick if it was held during a pause. */
    public static final Event<byte[]> DATA = Event.named("data");

    /** All data has been emitted. By nextTick. */
    public static final Event<@Nullable Void> END = Event.named("end");

    /** The stream has failed, and will close. At most once; by nextTick, unless the source says otherwise. */
    public static final Event<Throwable> ERROR = Event.ERROR;

    /** The descriptor is free, and no event follows. In the close phase. */
    public static final Event<@Nullable Void> CLOSE = Event.named("close");

    private static final Settled<Boolean> ENDED = new Settled.Fulfilled<>(true);

    /** Node's default high-water mark. */
    private static final int HOLD_BYTES = 64 * 1024;

    private enum Mode {
        UNREAD,
        FLOWING,
        PAUSED
    }

    private final LoopPort port;
    private final AsyncLocal.Snapshot values = AsyncLocal.snapshot();
    private final Registration closeNotice;
    private final HeldChunks held;

    private Mode mode = Mode.UNREAD;
    private boolean flowQueued;
    private boolean exhausted;
    private boolean endQueued;
    private boolean failed;
    private boolean destroyed;
    private boolean closed;

    private volatile @Nullable StreamPublisher publisher;

    /** How the data ended, for a subscriber that comes later. */
    private volatile @Nullable Settled<?> outcome;

    /** A stream of the given loop, which retains it until it is destroyed. */
    protected ByteStream(PhaseLoop loop) {
        this(loop, HOLD_BYTES);
    }

    /** A stream that stops reading once it holds {@code holdBytes}: Node's {@code highWaterMark}. */
    @SuppressWarnings("this-escape") // The loop tells a notice nothing before the current callback returns.
    protected ByteStream(PhaseLoop loop, int holdBytes) {
        super(loop);
        this.held = new HeldChunks(Math.max(holdBytes, 1));
        this.port = LoopPort.of(loop);
        port.checkThread("new ByteStream");
        this.closeNotice = port.retainUntilClose(new Notice());
    }

    /** Stops {@link #DATA} events at once. Has no effect on a stream that has a publisher. */
    public final void pause() {
        port.checkThread("pause");
        mode = Mode.PAUSED;
    }

    /** Starts {@link #DATA} events, even with no listener to hear them. Has no effect on a stream that has a publisher. */
    public final void resume() {
        port.checkThread("resume");
        if (mode != Mode.FLOWING) {
            mode = Mode.FLOWING;
            queueFlow();
        }
    }

    /** Whether data is held back by {@link #pause()} or, with a publisher, for lack of demand. */
    public final boolean isPaused() {
        port.checkThread("isPaused");
        return publisher == null ? mode == Mode.PAUSED : !isFlowing();
    }

    /**
     * Closes the stream now, and drops what it holds. {@link #CLOSE} follows. Any thread, any number of times: off the
     * loop the call is posted to the poll phase.
     */
    public final void destroy() {
        port.runOrDeliver(() -> destroyNow(null));
    }

    /** Like {@link #destroy()}, with an {@link #ERROR} by nextTick. Any thread. */
    public final void destroy(Throwable cause) {
        required(cause, "destroy", "cause");
        port.runOrDeliver(() -> {
            if (!destroyed) {
                queueTick(() -> emitError(cause));
                destroyNow(cause);
            }
        });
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

    /**
     * The data as a publisher for one subscriber. Any thread may call this, subscribe, request and cancel.
     *
     * <p>From this call on, demand alone pauses and resumes the stream, and its failure is kept for the subscriber, so
     * needs no {@link #ERROR} listener. Cancelling destroys the stream. The subscriber gets an error if the stream is
     * destroyed or the loop closes before the end of the data. Signals after {@code onSubscribe} come on the loop's
     * thread, in the phases of the matching events, for as long as the loop runs.
     */
    public final synchronized Flow.Publisher<byte[]> publisher() {
        StreamPublisher only = publisher;
        if (only == null) {
            only = new StreamPublisher(this, port);
            publisher = only;
        }
        return only;
    }

    /** Data is wanted and there is room for it: start reading, or go on. Called by nextTick. */
    protected abstract void pull();

    /** The stream is being destroyed: free the source, and call {@link #queueClose} now or later. Called once. */
    protected abstract void release(@Nullable Throwable cause);

    /** A subscriber has arrived, which may send its demand from another thread. */
    protected void subscribed() {}

    /** {@link #END} has been emitted. Destroys the stream, unless overridden. */
    protected void afterEnd() {
        destroy();
    }

    /** The loop has begun to close. Destroys the stream, unless overridden. */
    protected void loopClosing() {
        destroy();
    }

    /** The loop has ended before {@link #CLOSE}: free what is still open. Called on any thread. */
    protected void loopEnded() {}

    /** Whether the source should go on reading. After false, it waits for {@link #pull()}. */
    protected final boolean hasRoom() {
        return !exhausted && !destroyed && !held.isFull();
    }

    /** Emits the chunk now if the stream is flowing, and otherwise holds it. */
    protected final void push(byte[] chunk) {
        if (destroyed) {
            return;
        }
        if (held.isEmpty() && isFlowing()) {
            emitData(chunk);
        } else {
            held.add(chunk);
        }
    }

    /** The source has no more data. {@link #END} follows the last chunk, and a paused stream waits for {@link #resume()}. */
    protected final void pushEnd() {
        exhausted = true;
        if (mode != Mode.PAUSED || publisher != null) {
            endIfEmpty();
        }
    }

    /** After {@link #pushEnd()}, lets {@link #END} come even during a pause, unless data is held. */
    protected final void endIfEmpty() {
        if (exhausted && held.isEmpty() && !endQueued) {
            endQueued = true;
            queueTick(this::emitEnd);
        }
    }

    /** Emits {@link #ERROR} now, unless the stream has already done so. It does not destroy the stream. */
    protected final void emitError(Throwable cause) {
        if (!failed) {
            failed = true;
            boolean told = conclude(new Settled.Rejected<>(cause));
            if (!told || listenerCount(ERROR) > 0) {
                emit(ERROR, cause);
            }
        }
    }

    /** In the close phase, runs {@code first} and then emits {@link #CLOSE}. */
    protected final void queueClose(Runnable first) {
        withCreationValues(() -> loop().queueCloseCallback(() -> {
            closeNotice.close();
            guard(first);
            if (outcome == null) {
                conclude(new Settled.Rejected<>(new IOException(this + " was destroyed before the end of its data.")));
            }
            closed = true;
            emit(CLOSE);
        }));
    }

    /** Runs the action at once, with the {@link AsyncLocal} values that the stream's events see. */
    protected final void withCreationValues(Runnable action) {
        values.run(action);
    }

    /** A subclass that overrides this calls it too. */
    @Override
    protected void listenerAdded(Event<?> event) {
        if (event == DATA && mode == Mode.UNREAD) {
            resume();
        }
    }

    @Nullable
    Settled<?> outcome() {
        return outcome;
    }

    void queueFlow() {
        if (!flowQueued && !destroyed) {
            flowQueued = true;
            queueTick(this::flow);
        }
    }

    private void flow() {
        flowQueued = false;
        while (!held.isEmpty() && isFlowing()) {
            byte[] chunk = held.take();
            guard(() -> emitData(chunk));
        }
        endIfEmpty();
        if (hasRoom()) {
            pull();
        }
    }

    private boolean isFlowing() {
        StreamPublisher claimant = publisher;
        return claimant == null ? mode == Mode.FLOWING : claimant.hasDemand();
    }

    private void emitData(byte[] chunk) {
        StreamPublisher claimant = publisher;
        if (claimant != null) {
            claimant.next(chunk);
        }
        emit(DATA, chunk);
    }

    private void emitEnd() {
        if (!destroyed) {
            try {
                conclude(ENDED);
                emit(END);
            } finally {
                afterEnd();
            }
        }
    }

    private void destroyNow(@Nullable Throwable cause) {
        if (!destroyed) {
            destroyed = true;
            held.clear();
            release(cause);
        }
    }

    /** The first outcome stands. Returns whether a publisher has taken this one. */
    private boolean conclude(Settled<?> result) {
        if (outcome != null) {
            return false;
        }
        outcome = result;
        StreamPublisher claimant = publisher;
        if (claimant != null) {
            guard(() -> claimant.finish(result));
        }
        return claimant != null;
    }

    private void queueTick(Runnable callback) {
        withCreationValues(() -> loop().nextTick(callback));
    }

    /** Runs a user's code so that what it throws is reported as uncaught, and the stream's own work goes on. */
    protected final void guard(Runnable action) {
        try {
            action.run();
        } catch (Throwable failure) {
            port.reportUncaught(failure);
        }
    }

    private final class Notice implements CloseNotice {
        @Override
        public void cut(LoopClosedException why) {
            withCreationValues(() -> {
                // A stream that is already destroyed may have its own error on the way.
                if (!destroyed) {
                    conclude(new Settled.Rejected<>(why));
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
