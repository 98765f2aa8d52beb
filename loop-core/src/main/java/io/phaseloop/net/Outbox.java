package io.phaseloop.net;

import io.phaseloop.AsyncLocal;
import io.phaseloop.KeepAlive;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The writes that a socket has accepted and the system has not yet taken. It exists only while there are any, and
 * meanwhile keeps the loop alive, even one that is closing. Loop thread only.
 */
final class Outbox {
    private final ArrayDeque<Write> writes = new ArrayDeque<>();
    private final KeepAlive work;
    private long bytes;

    Outbox(KeepAlive work) {
        this.work = work;
    }

    long bytes() {
        return bytes;
    }

    boolean isEmpty() {
        return writes.isEmpty();
    }

    /** Keeps a copy, so that the caller may reuse its array. */
    void add(byte[] data, int from, @Nullable Consumer<@Nullable Throwable> callback) {
        writes.add(new Write(Arrays.copyOfRange(data, from, data.length), callback));
        bytes += data.length - from;
    }

    /** Sends what the system will take, small writes together, and moves each finished write to {@code finished}. */
    void send(Wire wire, List<Write> finished) throws IOException {
        ByteBuffer buffer;
        do {
            buffer = wire.borrowBuffer();
            for (Write write : writes) {
                buffer.put(write.data, write.sent, Math.min(write.remaining(), buffer.remaining()));
                if (!buffer.hasRemaining()) {
                    break;
                }
            }
            advance(wire.channel.write(buffer.flip()), finished);
        } while (!buffer.hasRemaining() && !writes.isEmpty());
    }

    /** Lets go of the loop, and returns the writes that will now never be sent. */
    List<Write> close() {
        work.close();
        return new ArrayList<>(writes);
    }

    private void advance(int count, List<Write> finished) {
        bytes -= count;
        int left = count;
        while (!writes.isEmpty() && writes.element().remaining() <= left) {
            left -= writes.element().remaining();
            finished.add(writes.remove());
        }
        if (left > 0) {
            writes.element().sent += left;
        }
    }

    static final class Write {
        private final byte[] data;
        private final @Nullable Consumer<@Nullable Throwable> callback;
        private final AsyncLocal.Snapshot values = AsyncLocal.snapshot();
        private int sent;

        private Write(byte[] data, @Nullable Consumer<@Nullable Throwable> callback) {
            this.data = data;
            this.callback = callback;
        }

        void callBack(@Nullable Throwable failure) {
            Consumer<@Nullable Throwable> waiter = callback;
            if (waiter != null) {
                values.run(() -> waiter.accept(failure));
            }
        }

        private int remaining() {
            return data.length - sent;
        }
    }
}
