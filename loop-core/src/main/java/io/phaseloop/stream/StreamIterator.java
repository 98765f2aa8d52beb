package io.phaseloop.stream;

import io.phaseloop.Settled;
import io.phaseloop.async.PushIterator;

/**
 * Reads a stream for a for-await loop, as Node's iterator does. A chunk that the stream holds is given at once. A reader
 * that had to wait hears of data by nextTick, and takes it one microtask later. Loop thread only.
 */
final class StreamIterator extends PushIterator<byte[]> {
    private final ByteStream stream;
    private boolean wakeQueued;
    private boolean spent;

    StreamIterator(ByteStream stream) {
        super(stream.loop());
        this.stream = stream;
        stream.once(ByteStream.CLOSE, unused -> wake());
    }

    boolean isWaiting() {
        return hasReaders();
    }

    /** Whether it has ended, failed or been closed. */
    boolean isSpent() {
        return spent;
    }

    /** A chunk has arrived. */
    void readable() {
        stream.loop().nextTick(this::wake);
    }

    /** The data has ended or failed, or the stream has closed. */
    void wake() {
        if (hasReaders() && !wakeQueued) {
            wakeQueued = true;
            stream.loop().queueMicrotask(() -> {
                wakeQueued = false;
                wanted();
            });
        }
    }

    @Override
    protected void wanted() {
        while (hasReaders()) {
            byte[] chunk = stream.read();
            if (chunk != null) {
                push(chunk);
            } else if (stream.outcome() instanceof Settled.Rejected<?> rejected) {
                end(rejected.reason());
            } else if (stream.outcome() != null && (stream.isClosed() || stream instanceof ByteSink)) {
                // A file is closed first. A socket is not, since it may have more to write.
                end(null);
            } else {
                return;
            }
        }
    }

    @Override
    protected void detach() {
        spent = true;
        if (stream.outcome() == null) {
            stream.destroy();
        }
    }
}
