package io.phaseloop.stream;

import java.util.ArrayDeque;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The chunks that a stream has read but may not emit yet. Loop thread only. */
final class HeldChunks {
    /** A chunk costs more than its bytes, so a trickle of tiny ones is bounded by their number. */
    private static final int MOST_CHUNKS = 2048;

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
        return chunks != null && (bytes >= limitBytes || chunks.size() >= MOST_CHUNKS);
    }

    void add(byte[] chunk) {
        if (chunks == null) {
            chunks = new ArrayDeque<>();
        }
        chunks.add(chunk);
        bytes += chunk.length;
    }

    byte[] take() {
        byte[] chunk = Objects.requireNonNull(chunks).remove();
        bytes -= chunk.length;
        if (chunks.isEmpty()) {
            clear();
        }
        return chunk;
    }

    void clear() {
        chunks = null;
        bytes = 0;
    }
}
