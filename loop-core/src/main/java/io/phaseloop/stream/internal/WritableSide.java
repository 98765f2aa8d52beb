package io.phaseloop.stream.internal;

import static io.phaseloop.internal.Checks.required;

import io.phaseloop.internal.Log;
import io.phaseloop.spi.CallContext;
import io.phaseloop.spi.LoopPort;
import io.phaseloop.stream.ByteSink;
import io.phaseloop.stream.LoopStream;
import java.io.IOException;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The writing side of a socket or a file: from {@code write} to the {@link Outlet}, and from {@code end} to FINISH.
 *
 * <p>As in Node, one batch is with the outlet at a time, and the writes made meanwhile form the next. Loop thread only.
 */
public final class WritableSide {
    /** Node's high-water mark. */
    private static final int FULL_BYTES = 64 * 1024;

    private enum State {
        OPEN,
        /** No more writes are accepted, but some may be waiting. */
        ENDING,
        SHUTTING_DOWN,
        SHUT_DOWN,
        FINISH_QUEUED,
        FINISHED
    }

    private final LoopStream stream;
    private final LoopPort port;
    private final Outlet outlet;

    private State state = State.OPEN;
    private @Nullable Batch sending;
    private @Nullable Batch queued;
    private @Nullable Throwable failure;

    /** A write after the end, with which the stream is destroyed once the earlier data is sent. */
    private @Nullable Throwable misuse;

    private long acceptedBytes;
    private long waitingBytes;
    private boolean started;
    private boolean owesDrain;
    private boolean emittingDrain;
    private boolean closesWhenSent;
    private boolean loggedRefusal;

    public WritableSide(LoopStream stream, Outlet outlet) {
        this.stream = stream;
        this.port = LoopPort.of(stream.loop());
        this.outlet = outlet;
    }

    /** The outlet can take batches from now on. */
    public void start() {
        started = true;
        sendQueued();
        advance();
    }

    /** Accepts the data, and returns whether there is room for more. */
    public boolean write(byte[] data, @Nullable Consumer<@Nullable Throwable> callback) {
        port.checkThread("write");
        required(data, "write", "data");
        if (!accepts()) {
            refuse(data.length, callback);
            return false;
        }
        boolean goesNow = started && sending == null && failure == null;
        Batch batch = goesNow ? Batch.borrowing(data) : enqueue(data);
        acceptedBytes += data.length;
        waitingBytes += data.length;
        if (callback != null) {
            CallContext context = port.captureContext();
            batch.addCallback(outcome -> context.run(() -> callback.accept(outcome)));
        }
        if (goesNow) {
            send(batch);
        }
        owesDrain |= waitingBytes >= FULL_BYTES;
        return waitingBytes < FULL_BYTES && failure == null;
    }

    public void end() {
        port.checkThread("end");
        if (isWritable()) {
            state = State.ENDING;
            advance();
        }
    }

    /** Accepts no more, and destroys the stream once all is sent: after FINISH, if it has been ended. */
    public void closeWhenSent() {
        closesWhenSent = true;
        advance();
    }

    /** The loop has cut its waits short. The finally blocks that this sets off have the rest of the turn to write. */
    public void closeAtEndOfTurn() {
        stream.loop().queueCloseCallback(this::closeWhenSent);
    }

    public boolean isWritable() {
        port.checkThread("isWritable");
        return accepts() && failure == null;
    }

    /** Whether the writer has said, by ending or closing, that all it wrote is meant to arrive. */
    public boolean isComplete() {
        return state != State.OPEN || closesWhenSent;
    }

    public boolean isFinished() {
        return state == State.FINISHED;
    }

    public long acceptedBytes() {
        port.checkThread("bytesWritten");
        return acceptedBytes;
    }

    public long waitingBytes() {
        port.checkThread("writableLength");
        return waitingBytes;
    }

    /** The outlet has sent the batch that it kept, or has failed to. */
    public void completed(@Nullable Throwable cause) {
        if (cause != null && port.isCut()) {
            logUnsent();
        }
        Batch batch = retire();
        if (cause != null) {
            fail(batch, cause);
            return;
        }
        sendQueued();
        if (owesDrain && waitingBytes == 0 && isWritable()) {
            owesDrain = false;
            emittingDrain = true;
            guard(() -> stream.emit(ByteSink.DRAIN));
            emittingDrain = false;
        }
        callBack(batch, null);
        advance();
    }

    /** The outlet has done what {@link Outlet#shutDown()} asked. */
    public void shutDown() {
        state = State.SHUT_DOWN;
        advance();
    }

    /** The stream has been destroyed. Writes behind a batch that is with the outlet fail after that one. */
    public void destroyed(@Nullable Throwable cause) {
        if (failure == null) {
            failure = cause;
        }
        if (sending == null && queued != null) {
            stream.loop().nextTick(this::failQueued);
        }
    }

    /** Why a waiting write of a destroyed stream fails. */
    public Throwable whyGivenUp() {
        return failure == null ? outlet.refusal("it was destroyed first.") : failure;
    }

    /** The end of the loop has overtaken the data. Any thread, for a count that may be a moment old. */
    public void logUnsent() {
        Batch partial = sending;
        long unsent = waitingBytes - (partial == null ? 0 : partial.sent());
        if (unsent > 0) {
            Log.warn(stream.loop() + " ended while " + stream + " had " + unsent + " accepted byte(s) still to send.");
        }
    }

    private boolean accepts() {
        return state == State.OPEN && !closesWhenSent && !stream.isDestroyed();
    }

    private Batch enqueue(byte[] data) {
        if (queued == null) {
            queued = new Batch();
        }
        queued.add(data);
        return queued;
    }

    private void sendQueued() {
        Batch next = queued;
        if (next != null && !stream.isDestroyed()) {
            queued = null;
            send(next);
        }
    }

    private void send(Batch batch) {
        sending = batch;
        try {
            if (outlet.send(batch) && !retire().callbacks().isEmpty()) {
                stream.loop().nextTick(() -> callBack(batch, null));
            }
        } catch (IOException e) {
            retire();
            failure = e;
            stream.loop().nextTick(() -> fail(batch, e));
        }
    }

    private Batch retire() {
        Batch batch = Objects.requireNonNull(sending);
        sending = null;
        waitingBytes -= batch.size();
        return batch;
    }

    /** Takes the next step towards the end, if nothing is left to send. */
    private void advance() {
        if (sending != null || queued != null || failure != null || stream.isDestroyed()) {
            return;
        }
        if (misuse != null) {
            stream.destroy(misuse);
        } else if (state == State.ENDING && started) {
            state = State.SHUTTING_DOWN;
            outlet.shutDown();
        } else if (state == State.SHUT_DOWN && !emittingDrain) {
            state = State.FINISH_QUEUED;
            stream.loop().nextTick(this::finish);
        } else if (closesWhenSent && (state == State.OPEN || state == State.FINISHED)) {
            stream.destroy();
        }
    }

    private void finish() {
        if (!stream.isDestroyed()) {
            state = State.FINISHED;
            guard(() -> stream.emit(ByteSink.FINISH));
            outlet.afterFinish();
            advance();
        }
    }

    private void refuse(int length, @Nullable Consumer<@Nullable Throwable> callback) {
        boolean afterEnd = state != State.OPEN && misuse == null && !stream.isDestroyed();
        if (afterEnd || callback != null) {
            IOException refusal =
                    outlet.refusal(afterEnd ? "write after end. " + outlet.adviceAfterEnd() : "it is closed.");
            if (callback != null) {
                stream.loop().nextTick(() -> callback.accept(refusal));
            }
            if (afterEnd) {
                misuse = refusal;
                outlet.failing(refusal);
                advance();
            }
        } else if (length > 0 && port.isCut() && !loggedRefusal) {
            loggedRefusal = true;
            Log.warn(stream.loop() + " has closed " + stream + ", which drops a write of " + length
                    + " byte(s) and any after it.");
        }
    }

    private void fail(Batch batch, Throwable cause) {
        if (failure == null) {
            failure = cause;
        }
        callBack(batch, cause);
        failQueued();
        stream.destroy(cause);
    }

    private void failQueued() {
        for (Batch lost = queued; lost != null; lost = queued) {
            queued = null;
            waitingBytes -= lost.size();
            callBack(lost, whyGivenUp());
        }
    }

    private void callBack(Batch batch, @Nullable Throwable outcome) {
        for (Consumer<@Nullable Throwable> callback : batch.callbacks()) {
            guard(() -> callback.accept(outcome));
        }
    }

    private void guard(Runnable usersCode) {
        try {
            usersCode.run();
        } catch (Throwable thrown) {
            port.reportUncaught(thrown);
        }
    }
}
