package io.phaseloop.fs;

import static io.phaseloop.internal.Checks.required;

import io.phaseloop.PhaseLoop;
import io.phaseloop.Settled;
import io.phaseloop.events.Event;
import io.phaseloop.spi.LoopPort;
import io.phaseloop.stream.ByteSink;
import io.phaseloop.stream.ByteStream;
import io.phaseloop.stream.LoopStream;
import io.phaseloop.stream.internal.Batch;
import io.phaseloop.stream.internal.ForeignEvents;
import io.phaseloop.stream.internal.Outlet;
import io.phaseloop.stream.internal.WritableSide;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.OpenOption;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A file that is written in pieces, from {@link LoopFiles#createWriteStream}: Node's {@code fs.WriteStream}. The writes
 * made during one trip to another thread go together in the next. It closes by itself after {@link #FINISH} or a
 * failure. As in Node, {@link #ERROR} and {@link #CLOSE} come by nextTick once the file is closed.
 *
 * <p>It keeps the loop alive while it is opening, writing or closing. When the loop closes, it writes what it has
 * accepted first. It belongs to its loop's thread, unless a method says "any thread".
 */
public final class FileWriteStream extends LoopStream implements ByteSink {
    private static final ForeignEvents OF_SOURCES =
            new ForeignEvents("a stream that reads", ByteStream.DATA, ByteStream.END);

    private final OffloadedFile file;
    private final WritableSide side = new WritableSide(this, new ToFile());
    private long bytesWritten;

    FileWriteStream(PhaseLoop loop, OffloadedFile file, Set<OpenOption> options) {
        super(loop);
        this.file = file;
        file.open(options, this::opened);
    }

    @Override
    public boolean write(byte[] data) {
        return side.write(data, null);
    }

    @Override
    public boolean write(byte[] data, Consumer<@Nullable Throwable> callback) {
        return side.write(data, required(callback, "write", "callback"));
    }

    @Override
    public void end() {
        side.end();
    }

    /** Like {@link #end()}, from any thread. */
    @Override
    public void close() {
        runOnLoop(this::end);
    }

    @Override
    public long writableLength() {
        return side.waitingBytes();
    }

    @Override
    public boolean isWritable() {
        return side.isWritable();
    }

    @Override
    public long bytesWritten() {
        LoopPort.of(loop()).checkThread("bytesWritten");
        return bytesWritten;
    }

    /** Such as {@code stream to /var/log/app.log}. Any thread. */
    @Override
    public String toString() {
        return "stream to " + file.path;
    }

    @Override
    protected void listenerAdded(Event<?> event) {
        OF_SOURCES.refuse(this, event);
    }

    @Override
    protected void queueError(Throwable cause) {
        // It comes once the file is closed.
    }

    @Override
    protected void loopClosing() {
        side.closeAtEndOfTurn();
    }

    @Override
    protected void loopEnded() {
        side.logUnsent();
    }

    @Override
    protected void release(@Nullable Throwable cause) {
        side.destroyed(cause);
        file.close(cause, this::queueClosed);
    }

    private void opened(@Nullable Throwable failure) {
        if (failure == null) {
            side.start();
        } else {
            destroy(failure);
        }
    }

    private final class ToFile implements Outlet {
        @Override
        public boolean send(Batch batch) {
            Batch kept = batch.keep();
            file.use(
                    "writing",
                    channel -> kept.writeTo((data, from, length) -> WholeFiles.write(channel, data, from, length)),
                    outcome -> written(kept, outcome));
            return false;
        }

        @Override
        public void shutDown() {
            side.shutDown();
        }

        @Override
        public void afterFinish() {
            destroy();
        }

        @Override
        public IOException refusal(String why) {
            return new FileSystemException(file.path.toString(), null, "Could not write: " + why);
        }

        private void written(Batch batch, Settled<Boolean> outcome) {
            bytesWritten += batch.sent();
            side.completed(isDestroyed() ? side.whyGivenUp() : OffloadedFile.failureOf(outcome));
        }
    }
}
