package io.phaseloop.stream;

import java.util.ArrayDeque;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The chunks that a stream has read but may not emit yet. Loop thread only. */
final class HeldChunks {
    /** What a chunk costs beyond its bytes, counted so that a trickle of tiny ones is bounded too. */
    private static final int CHUNK_OVERHEAD_BYTES = 32;

    private final int limitBytes;

    /** Null while empty, which an idle connection is. */
    private @Nullable ArrayDeque<byte[]> chunks;

    private long bytes;

    HeldChunks(int limitBytes) {
        this.limitBytes = limitBytes;
    }

    boolean isEmpty() {
        return chunks == null;
    }

    boolean isFull() {
        return bytes >= limitBytes;
    }

    void add(byte[] chunk) {
        if (chunks == null) {
            chunks = new ArrayDeque<>();
        }
        chunks.add(chunk);
        bytes += (long) chunk.length + CHUNK_OVERHEAD_BYTES;
    }

    byte[] take() {
        byte[] chunk = Objects.requireNonNull(chunks).remove();
        bytes -= (long) chunk.length + CHUNK_OVERHEAD_BYTES;
        if (bytes == 0) {
            clear();
        }
        return chunk;
    }

    void clear() {
        chunks = null;
        bytes = 0;
    }
}
