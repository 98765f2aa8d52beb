package io.phaseloop.fs;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.util.Arrays;

/** Blocking reads and writes of a whole file, for the threads that do file work. */
final class WholeFiles {
    private static final int LARGEST_ARRAY = Integer.MAX_VALUE - 8;

    /** The JDK copies through a direct buffer as large as the request, and keeps that buffer for the thread. */
    private static final int SLICE_BYTES = 512 * 1024;

    private static final int PROBE_BYTES = 4096;

    private WholeFiles() {}

    static byte[] readAndClose(FileChannel file) throws IOException {
        try (file) {
            return read(file);
        }
    }

    /** The size is only a first guess: a file may grow, and a pipe or a file in /proc claims to be empty. */
    private static byte[] read(FileChannel file) throws IOException {
        byte[] data = resized(new byte[0], file.size());
        int length = 0;
        while (true) {
            boolean full = length == data.length;
            ByteBuffer room = full ? ByteBuffer.allocate(PROBE_BYTES) : slice(data, length, data.length);
            int count = file.read(room);
            if (count < 0) {
                return full ? data : resized(data, length);
            }
            if (full) {
                data = resized(data, Math.max((long) length + count, Math.min(2L * length, LARGEST_ARRAY)));
                room.get(0, data, length, count);
            }
            length += count;
        }
    }

    static int write(FileChannel file, byte[] data, int from, int length) throws IOException {
        int end = from + length;
        for (int next = from; next < end; ) {
            next += file.write(slice(data, next, end));
        }
        return length;
    }

    private static ByteBuffer slice(byte[] data, int from, int end) {
        return ByteBuffer.wrap(data, from, Math.min(end - from, SLICE_BYTES));
    }

    private static byte[] resized(byte[] data, long length) throws IOException {
        if (length > LARGEST_ARRAY) {
            throw new IOException(tooLarge(length, "one array"));
        }
        try {
            return Arrays.copyOf(data, (int) length);
        } catch (OutOfMemoryError e) {
            throw new IOException(tooLarge(length, "the free heap"), e);
        }
    }

    private static String tooLarge(long length, String limit) {
        return length + " bytes are too many for " + limit + ". Read the file in chunks, with createReadStream().";
    }
}
