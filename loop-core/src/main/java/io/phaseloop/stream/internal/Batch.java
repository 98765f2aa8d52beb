package io.phaseloop.stream.internal;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Writes that go to the system together, and complete together. Small ones are packed into blocks, so that many cost
 * one call of the system. One thread at a time may use it.
 */
public final class Batch {
    private static final int BLOCK_BYTES = 64 * 1024;

    /** Each has its unsent bytes between position and limit. */
    private final ArrayDeque<ByteBuffer> blocks = new ArrayDeque<>(1);

    private @Nullable List<Consumer<@Nullable Throwable>> callbacks;
    private long size;
    private volatile long sent;

    /** Whether the one block is still the writer's own array. */
    private boolean borrowed;

    /** Takes what it can without waiting, unless it is on a thread that may block. */
    @FunctionalInterface
    public interface Destination {
        /** Returns how many of the bytes it took. */
        int write(byte[] data, int from, int length) throws IOException;
    }

    /** A batch of one write, which is copied only if it has to wait. */
    static Batch borrowing(byte[] data) {
        Batch batch = new Batch();
        batch.blocks.add(ByteBuffer.wrap(data));
        batch.size = data.length;
        batch.borrowed = true;
        return batch;
    }

    public long size() {
        return size;
    }

    /** Any thread. */
    public long sent() {
        return sent;
    }

    /** Makes the batch safe to use after {@code write} has returned, when the writer may reuse its array. */
    public Batch keep() {
        if (borrowed) {
            borrowed = false;
            ByteBuffer rest = blocks.remove();
            blocks.add(ByteBuffer.allocate(rest.remaining()).put(rest).flip());
        }
        return this;
    }

    /** Writes until the destination takes no more, and returns whether it has taken all. */
    @SuppressWarnings({"ByteBufferBackingArray", "NonAtomicVolatileUpdate"}) // Whole arrays, and one writer.
    public boolean writeTo(Destination destination) throws IOException {
        for (ByteBuffer block = blocks.peek(); block != null; block = blocks.peek()) {
            int taken = destination.write(block.array(), block.position(), block.remaining());
            sent += taken;
            if (block.position(block.position() + taken).hasRemaining()) {
                return false;
            }
            blocks.remove();
        }
        return true;
    }

    void add(byte[] data) {
        ByteBuffer last = blocks.peekLast();
        if (last == null || last.capacity() - last.limit() < data.length) {
            int capacity = (int) Math.max(data.length, Math.min(2 * size, BLOCK_BYTES));
            last = ByteBuffer.allocate(capacity).limit(0);
            blocks.add(last);
        }
        int end = last.limit();
        last.limit(end + data.length).put(end, data);
        size += data.length;
    }

    void addCallback(Consumer<@Nullable Throwable> callback) {
        if (callbacks == null) {
            callbacks = new ArrayList<>();
        }
        callbacks.add(callback);
    }

    List<Consumer<@Nullable Throwable>> callbacks() {
        return callbacks == null ? List.of() : callbacks;
    }
}
