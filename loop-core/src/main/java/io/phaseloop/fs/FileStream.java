package io.phaseloop.fs;

import io.phaseloop.KeepAlive;
import io.phaseloop.PhaseLoop;
import io.phaseloop.Settled;
import io.phaseloop.spi.LoopPort;
import io.phaseloop.stream.ByteStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * A file that is read in chunks, from {@link LoopFiles#createReadStream}: Node's {@code fs.ReadStream}. Each chunk is a
 * trip to the offload executor. It closes by itself after {@link #END} or {@link #ERROR}.
 *
 * <p>It keeps the loop alive while it is opening or reading, or has a subscriber, but not while it is merely paused. It
 * belongs to its loop's thread, unless a method says "any thread".
 */
public final class FileStream extends ByteStream {
    private final Path path;
    private final OffloadedFile file;
    private final int chunkBytes;
    private @Nullable KeepAlive subscription;
    private boolean wanted;

    /** Whether a trip is under way. The file cannot be closed before it returns. */
    private boolean away;

    FileStream(PhaseLoop loop, Path path, OffloadedFile file, int chunkBytes) {
        super(loop, chunkBytes);
        this.path = path;
        this.file = file;
        this.chunkBytes = chunkBytes;
        loop.nextTick(this::open);
    }

    /** Stops reading and closes the file, as {@link #destroy()} does. {@link #CLOSE} follows in the close phase. */
    public void close() {
        LoopPort.of(loop()).checkThread("close");
        destroy();
    }

    /** Such as {@code stream of /var/log/app.log}. Any thread. */
    @Override
    public String toString() {
        return "stream of " + path;
    }

    @Override
    protected void pull() {
        wanted = true;
        readIfWanted();
    }

    @Override
    protected void subscribed() {
        subscription = loop().keepAlive("subscription to " + this);
    }

    @Override
    protected void release(@Nullable Throwable cause) {
        if (subscription != null) {
            subscription.close();
        }
        if (!away) {
            queueClose(file::close);
        }
    }

    private void open() {
        if (!isDestroyed()) {
            away = true;
            file.open(this::returned, StandardOpenOption.READ);
        }
    }

    private void readIfWanted() {
        if (wanted && !away && hasRoom()) {
            away = true;
            file.use("reading", this::readChunk, this::chunkRead);
        }
    }

    /** On the offload executor. Empty at the end of the file. */
    private byte[] readChunk(FileChannel channel) throws IOException {
        byte[] chunk = new byte[chunkBytes];
        int count = channel.read(ByteBuffer.wrap(chunk));
        return count == chunkBytes ? chunk : Arrays.copyOf(chunk, Math.max(count, 0));
    }

    private void chunkRead(Settled<byte[]> outcome) {
        if (outcome instanceof Settled.Rejected<?> rejected) {
            returned(rejected.reason());
            return;
        }
        byte[] chunk = outcome.getOrThrow();
        if (chunk.length == 0) {
            pushEnd();
        } else {
            guard(() -> push(chunk));
        }
        returned(null);
    }

    private void returned(@Nullable Throwable failure) {
        away = false;
        if (isDestroyed()) {
            queueClose(file::close);
        } else if (failure != null) {
            destroy(failure);
        } else {
            readIfWanted();
        }
    }
}
