package io.phaseloop.fs;

import io.phaseloop.KeepAlive;
import io.phaseloop.PhaseLoop;
import io.phaseloop.Settled;
import io.phaseloop.events.Event;
import io.phaseloop.stream.ByteSink;
import io.phaseloop.stream.ByteStream;
import io.phaseloop.stream.internal.ForeignEvents;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A file that is read in chunks, from {@link LoopFiles#createReadStream}: Node's {@code fs.ReadStream}. Each chunk is a
 * trip to another thread. It closes by itself after {@link #END} or a failure. As in Node, {@link #ERROR} and
 * {@link #CLOSE} come by nextTick once the file is closed. One that is closed at once never opens the file, and emits them
 * in the close phase.
 *
 * <p>It keeps the loop alive while it is opening, reading or closing, or has a subscriber, but not while it is merely
 * paused. It belongs to its loop's thread, unless a method says "any thread".
 */
public final class FileStream extends ByteStream {
    private static final ForeignEvents OF_SINKS =
            new ForeignEvents("a stream that writes", ByteSink.DRAIN, ByteSink.FINISH);

    private final OffloadedFile file;
    private final long start;
    private final long end;
    private final int chunkBytes;
    private @Nullable KeepAlive subscription;
    private boolean begun;
    private boolean wanted;

    FileStream(PhaseLoop loop, OffloadedFile file, long start, long end, int chunkBytes) {
        super(loop, chunkBytes);
        this.file = file;
        this.start = start;
        this.end = end;
        this.chunkBytes = chunkBytes;
        loop.nextTick(this::open);
    }

    /** Such as {@code stream of /var/log/app.log}. Any thread. */
    @Override
    public String toString() {
        return "stream of " + file.path;
    }

    @Override
    protected void listenerAdded(Event<?> event) {
        OF_SINKS.refuse(this, event);
        super.listenerAdded(event);
    }

    @Override
    protected void pull() {
        wanted = true;
        if (!file.isIdle()) {
            return;
        }
        long position = start + bytesRead();
        if (position > end) {
            pushEnd();
        } else {
            int length = (int) Math.min(chunkBytes - 1L, end - position) + 1;
            file.use("reading", channel -> readChunk(channel, position, length), this::chunkRead);
        }
    }

    @Override
    protected void subscribed() {
        subscription = loop().keepAlive("subscription to " + this);
    }

    @Override
    protected void queueError(Throwable cause) {
        // It comes once the file is closed.
    }

    @Override
    protected void release(@Nullable Throwable cause) {
        if (subscription != null) {
            subscription.close();
        }
        if (begun) {
            file.close(cause, this::queueClosed);
        } else {
            queueClose(cause == null ? () -> {} : () -> emitError(cause));
        }
    }

    private void open() {
        if (!isDestroyed()) {
            begun = true;
            file.open(Set.of(StandardOpenOption.READ), this::opened);
        }
    }

    private void opened(@Nullable Throwable failure) {
        if (failure != null) {
            destroy(failure);
        } else if (wanted) {
            queuePull();
        }
    }

    /** Off the loop. Empty at the end of the file. */
    private byte[] readChunk(FileChannel channel, long position, int length) throws IOException {
        byte[] chunk = new byte[length];
        ByteBuffer room = ByteBuffer.wrap(chunk);
        // A pipe has no positions.
        int count = start == 0 ? channel.read(room) : channel.read(room, position);
        return count == length ? chunk : Arrays.copyOf(chunk, Math.max(count, 0));
    }

    private void chunkRead(Settled<byte[]> outcome) {
        if (outcome instanceof Settled.Rejected<?> rejected) {
            destroy(rejected.reason());
        } else if (outcome.getOrThrow().length == 0) {
            pushEnd();
        } else {
            guard(() -> push(outcome.getOrThrow()));
            queuePull();
        }
    }
}
