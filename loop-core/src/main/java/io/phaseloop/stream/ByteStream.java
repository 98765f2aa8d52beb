package io.phaseloop.stream;

import io.phaseloop.PhaseLoop;
import io.phaseloop.Settled;
import io.phaseloop.async.AsyncIterable;
import io.phaseloop.async.AsyncIterator;
import io.phaseloop.events.Event;
import java.io.IOException;
import java.util.concurrent.Flow;
import org.jspecify.annotations.Nullable;

/**
 * Bytes that arrive in chunks, from a socket or a file, with the events of Node's {@code Readable}.
 *
 * <p>Nothing is emitted until a {@link #DATA} listener, {@link #resume()} or a subscriber of {@link #publisher()} asks.
 * Meanwhile the stream holds about 64 KiB, or one chunk of a file, and then stops reading.
 *
 * <p>It belongs to its loop's thread, unless a method says "any thread".
 */
public abstract class ByteStream extends LoopStream implements AsyncIterable<byte[]> {
    /** A chunk, which the listener may keep. In the poll phase, or by nextTick if it was held during a pause. */
    public static final Event<byte[]> DATA = Event.named("data");

    /** All data has been emitted. By nextTick. */
    public static final Event<@Nullable Void> END = Event.named("end");

    private static final Settled<Boolean> ENDED = new Settled.Fulfilled<>(true);

    /** Node's default high-water mark. */
    private static final int HOLD_BYTES = 64 * 1024;

    private enum Mode {
        UNREAD,
        FLOWING,
        PAUSED
    }

    private final HeldChunks held;

    private Mode mode = Mode.UNREAD;
    private long bytesRead;
    private boolean flowQueued;
    private boolean refillQueued;
    private boolean endQueued;

    /** Where a pipeline is copying the data, while one is. */
    private @Nullable ByteSink destination;

    /** Whether a reader has taken {@link #soleIterator()}. */
    private boolean reserved;

    /** Whether the source is inside {@link #pull()}. */
    private boolean pulling;

    /** Whether the source has said that it has no more. */
    private boolean exhausted;

    private volatile @Nullable StreamPublisher publisher;
    private volatile @Nullable StreamIterator iterator;

    /** How the data ended, for a subscriber that comes later. */
    private volatile @Nullable Settled<?> outcome;

    /** A stream of the given loop. */
    protected ByteStream(PhaseLoop loop) {
        this(loop, HOLD_BYTES);
    }

    /** A stream that stops reading once it holds {@code holdBytes}: Node's {@code highWaterMark}. */
    protected ByteStream(PhaseLoop loop, int holdBytes) {
        super(loop);
        this.held = new HeldChunks(Math.max(holdBytes, 1));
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
            queueResumption();
        }
    }

    /** Whether data is held back by {@link #pause()} or, with a publisher, for lack of demand. */
    public final boolean isPaused() {
        port.checkThread("isPaused");
        return (publisher == null && iterator == null) ? mode == Mode.PAUSED : !isFlowing();
    }

    /** How many bytes the stream has read, including those that it holds. */
    public final long bytesRead() {
        port.checkThread("bytesRead");
        return bytesRead;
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
            if (iterator != null) {
                throw publisherAndIterator();
            }
            only = new StreamPublisher(this, port);
            publisher = only;
        }
        return only;
    }

    /**
     * The chunks, for a for-await loop. From this call on the reader alone sets the pace, and the stream's failure is
     * kept for it. Leaving the loop early destroys the stream. At the end of the data a socket stays open for writing.
     *
     * @throws IllegalStateException if another reader is waiting for a chunk, or has the stream to itself
     */
    @Override
    public final synchronized AsyncIterator<byte[]> asyncIterator() {
        port.checkThread("asyncIterator");
        checkNoOtherReader();
        StreamIterator only = iterator;
        // One that is spent would answer "the end", even if the data was cut short.
        if (only == null || only.isSpent()) {
            only = new StreamIterator(this);
            iterator = only;
        }
        return only;
    }

    /** Data is wanted and there is room for it: start reading, or go on. Called by nextTick. */
    protected abstract void pull();

    /** A subscriber has arrived, which may send its demand from another thread. */
    protected void subscribed() {}

    /** {@link #END} has been emitted. Destroys the stream, unless overridden. */
    protected void afterEnd() {
        destroy();
    }

    /** Whether a pipeline writes back what this stream reads. It will end the writing side, after its last write. */
    protected final boolean isPipedIntoItself() {
        return equals(destination);
    }

    /** Whether the source should go on reading. After false, it waits for {@link #pull()}. */
    protected final boolean hasRoom() {
        return !exhausted && !isDestroyed() && !held.isFull();
    }

    /** Emits the chunk now if the stream is flowing, and otherwise holds it. */
    protected final void push(byte[] chunk) {
        if (isDestroyed()) {
            return;
        }
        bytesRead += chunk.length;
        // From inside pull(), it would overtake a chunk that has been taken and not yet emitted.
        if (held.isEmpty() && isFlowing() && !pulling) {
            emitData(chunk);
        } else {
            held.add(chunk);
            if (iterator != null) {
                iterator.readable();
            }
        }
    }

    /** For a source that reads one chunk at a time: has {@link #pull()} called by nextTick, if there is room then. */
    protected final void queuePull() {
        if (!refillQueued) {
            refillQueued = true;
            loop().nextTick(() -> {
                refillQueued = false;
                pullIfRoom();
            });
        }
    }

    /** The source has no more data. {@link #END} follows the last chunk, and a paused stream waits for {@link #resume()}. */
    protected final void pushEnd() {
        exhausted = true;
        if (pulling) {
            loop().nextTick(this::endUnlessPaused);
        } else {
            endUnlessPaused();
        }
    }

    /** After {@link #pushEnd()}, lets {@link #END} come even during a pause, unless data is held. */
    protected final void endIfEmpty() {
        if (exhausted && held.isEmpty() && !endQueued) {
            endQueued = true;
            loop().nextTick(this::emitEnd);
        }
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

    /** For the iterator. The oldest chunk, or null if there is none yet. */
    byte @Nullable [] read() {
        byte[] chunk = held.isEmpty() ? null : held.take();
        pullIfRoom();
        endIfEmpty();
        if (chunk != null) {
            guard(() -> emitData(chunk));
        }
        return chunk;
    }

    /** For a reader that holds data back or must get all of it, so that no other may join it or take over. */
    AsyncIterator<byte[]> soleIterator() {
        AsyncIterator<byte[]> chunks = asyncIterator();
        reserved = true;
        return chunks;
    }

    void pipeInto(ByteSink sink) {
        port.checkThread("pipeline");
        if (destination != null) {
            throw new IllegalStateException("A pipeline is already copying the " + this + " to the " + destination
                    + ", and two would each get a part. Write to both from one reader.");
        }
        checkNoOtherReader();
        destination = sink;
    }

    void unpipe() {
        destination = null;
    }

    /** Demand has come, from a thread whose values mean nothing to the stream. */
    void queueFlow() {
        withCreationValues(this::queueResumption);
    }

    @Override
    boolean failReader(Throwable cause) {
        return conclude(new Settled.Rejected<>(cause));
    }

    @Override
    void dropHeldData() {
        held.clear();
    }

    @Override
    void beforeClose() {
        if (outcome == null) {
            failReader(new IOException(this + " was destroyed before the end of its data."));
        }
    }

    private void checkNoOtherReader() {
        if (publisher != null) {
            throw publisherAndIterator();
        }
        StreamIterator reader = iterator;
        if (reserved || (reader != null && reader.isWaiting())) {
            throw new IllegalStateException("The " + this + " already has a reader, and two would each get a part."
                    + " To read it in steps, call asyncIterator() once and keep the result.");
        }
    }

    private IllegalStateException publisherAndIterator() {
        return new IllegalStateException(this + " cannot have both a publisher and an async iterator. Use one.");
    }

    private boolean wakeIterator() {
        StreamIterator reader = iterator;
        if (reader != null) {
            reader.wake();
        }
        return reader != null;
    }

    private void queueResumption() {
        if (!flowQueued && !isDestroyed()) {
            flowQueued = true;
            loop().nextTick(this::flow);
        }
    }

    /** As in Node, the next read and {@link #END} are under way before the listeners hear of a chunk. */
    private void flow() {
        flowQueued = false;
        endIfEmpty();
        pullIfRoom();
        while (!held.isEmpty() && isFlowing()) {
            byte[] chunk = held.take();
            pullIfRoom();
            endIfEmpty();
            guard(() -> emitData(chunk));
        }
        if (isFlowing()) {
            endIfEmpty();
        }
    }

    private void pullIfRoom() {
        if (hasRoom()) {
            pulling = true;
            try {
                pull();
            } finally {
                pulling = false;
            }
        }
    }

    private void endUnlessPaused() {
        if (!wakeIterator() && (mode != Mode.PAUSED || publisher != null)) {
            endIfEmpty();
        }
    }

    private boolean isFlowing() {
        StreamPublisher claimant = publisher;
        return claimant == null ? mode == Mode.FLOWING && iterator == null : claimant.hasDemand();
    }

    private void emitData(byte[] chunk) {
        StreamPublisher claimant = publisher;
        if (claimant != null) {
            claimant.next(chunk);
        }
        emit(DATA, chunk);
    }

    private void emitEnd() {
        if (!isDestroyed()) {
            try {
                conclude(ENDED);
                emit(END);
            } finally {
                afterEnd();
            }
        }
    }

    /** The first outcome stands. Returns whether a publisher or an iterator has taken this one. */
    private boolean conclude(Settled<?> result) {
        if (outcome != null) {
            return false;
        }
        outcome = result;
        StreamPublisher claimant = publisher;
        if (claimant != null) {
            guard(() -> claimant.finish(result));
        }
        return wakeIterator() || claimant != null;
    }
}
