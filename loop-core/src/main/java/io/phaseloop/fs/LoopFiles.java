package io.phaseloop.fs;

import static io.phaseloop.fs.OffloadedFile.failureOf;
import static io.phaseloop.internal.Checks.required;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.TRUNCATE_EXISTING;
import static java.nio.file.StandardOpenOption.WRITE;

import io.phaseloop.AsyncLocal;
import io.phaseloop.PhaseLoop;
import io.phaseloop.Promise;
import io.phaseloop.Resolvers;
import io.phaseloop.Settled;
import io.phaseloop.spi.IoPort;
import io.phaseloop.spi.IoPort.Work;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Reads and writes files without blocking the loop: the core of Node's {@code fs} and {@code fs/promises}.
 *
 * <p>The work runs on threads that are kept for files and name lookups. Callbacks run
 * and promises are settled in the poll phase, with the {@link AsyncLocal} values of the call. The work keeps the loop
 * alive, closing waits for it, and virtual time stands still for it. Call these methods on the loop's thread.
 */
public final class LoopFiles {
    private static final int CHUNK_BYTES = 64 * 1024;
    private static final Set<OpenOption> REPLACE = Set.of(WRITE, CREATE, TRUNCATE_EXISTING);

    private LoopFiles() {}

    /**
     * Reads the whole file, and calls back with null and the bytes, or with the failure and null. A file too large for
     * one array fails: use {@link #createReadStream}.
     */
    public static void readFile(
            PhaseLoop loop, Path path, BiConsumer<@Nullable Throwable, byte @Nullable []> callback) {
        required(callback, "readFile", "callback");
        read(file("readFile", Work.READ, loop, path), outcome -> {
            Throwable failure = failureOf(outcome);
            callback.accept(failure, failure == null ? outcome.getOrThrow() : null);
        });
    }

    /** Like {@link #readFile(PhaseLoop, Path, BiConsumer)}, as a promise. */
    public static Promise<byte[]> readFile(PhaseLoop loop, Path path) {
        OffloadedFile file = file("readFile", Work.READ, loop, path);
        Resolvers<byte[]> result = loop.withResolvers();
        read(file, result::settle);
        return result.promise();
    }

    /** Creates or replaces the file, and calls back with null or the failure. The array may be reused at once. */
    public static void writeFile(PhaseLoop loop, Path path, byte[] data, Consumer<@Nullable Throwable> callback) {
        required(callback, "writeFile", "callback");
        write(file("writeFile", Work.WRITE, loop, path), data, callback);
    }

    /** Like {@link #writeFile(PhaseLoop, Path, byte[], Consumer)}, as a promise. */
    public static Promise<@Nullable Void> writeFile(PhaseLoop loop, Path path, byte[] data) {
        OffloadedFile file = file("writeFile", Work.WRITE, loop, path);
        Resolvers<@Nullable Void> result = loop.<@Nullable Void>withResolvers();
        write(file, data, failure -> {
            if (failure == null) {
                result.resolve();
            } else {
                result.reject(failure);
            }
        });
        return result.promise();
    }

    /** Like {@link #writeFile(PhaseLoop, Path, byte[], Consumer)}, in UTF-8. */
    public static void writeFile(PhaseLoop loop, Path path, String text, Consumer<@Nullable Throwable> callback) {
        writeFile(loop, path, required(text, "writeFile", "text").getBytes(UTF_8), callback);
    }

    /** Like {@link #writeFile(PhaseLoop, Path, byte[])}, in UTF-8. */
    public static Promise<@Nullable Void> writeFile(PhaseLoop loop, Path path, String text) {
        return writeFile(loop, path, required(text, "writeFile", "text").getBytes(UTF_8));
    }

    /** Reads the file in chunks of 64 KiB. */
    public static FileStream createReadStream(PhaseLoop loop, Path path) {
        return createReadStream(loop, path, CHUNK_BYTES);
    }

    /** Reads the file in chunks of at most {@code chunkBytes}. */
    public static FileStream createReadStream(PhaseLoop loop, Path path, int chunkBytes) {
        return createReadStream(loop, path, 0, Long.MAX_VALUE, chunkBytes);
    }

    /**
     * Reads the bytes from {@code start} to {@code end}, in chunks of 64 KiB. As in Node, both count from 0 and are
     * included. The end may lie beyond the file's, as {@link Long#MAX_VALUE} does.
     */
    public static FileStream createReadStream(PhaseLoop loop, Path path, long start, long end) {
        return createReadStream(loop, path, start, end, CHUNK_BYTES);
    }

    /** Like {@link #createReadStream(PhaseLoop, Path, long, long)}, in chunks of at most {@code chunkBytes}. */
    public static FileStream createReadStream(PhaseLoop loop, Path path, long start, long end, int chunkBytes) {
        OffloadedFile file = file("createReadStream", Work.READ, loop, path);
        if (start < 0 || end < start) {
            throw new IllegalArgumentException("createReadStream() was given start " + start + " and end " + end
                    + ". Pass a start that is not negative, and an end that is not before it.");
        }
        if (chunkBytes <= 0) {
            throw new IllegalArgumentException(
                    "createReadStream() was given a chunk size of " + chunkBytes + ". Pass a positive one.");
        }
        return new FileStream(loop, file, start, end, chunkBytes);
    }

    /**
     * Creates or replaces the file, and returns a stream that already takes writes. Options mean what they do to
     * {@link java.nio.file.Files#newOutputStream}: pass {@code CREATE} and {@code APPEND} to add to a file.
     */
    public static FileWriteStream createWriteStream(PhaseLoop loop, Path path, OpenOption... options) {
        OffloadedFile file = file("createWriteStream", Work.WRITE, loop, path);
        Set<OpenOption> all = new HashSet<>(REPLACE);
        if (required(options, "createWriteStream", "array of options").length > 0) {
            all.retainAll(Set.of(WRITE));
            for (OpenOption option : options) {
                all.add(required(option, "createWriteStream", "option"));
            }
        }
        return new FileWriteStream(loop, file, all);
    }

    private static OffloadedFile file(String method, Work kind, PhaseLoop loop, Path path) {
        IoPort port = IoPort.of(required(loop, method, "loop"));
        port.checkThread(method);
        return new OffloadedFile(port, kind, required(path, method, "path"));
    }

    /** As in Node, opening is one trip and reading another. */
    private static void read(OffloadedFile file, Consumer<Settled<byte[]>> onDone) {
        file.open(Set.of(READ), failure -> {
            if (failure != null) {
                onDone.accept(new Settled.Rejected<>(failure));
                return;
            }
            file.use("reading", WholeFiles::readAndClose, outcome -> {
                file.closeHere();
                onDone.accept(outcome);
            });
        });
    }

    private static void write(OffloadedFile file, byte[] data, Consumer<@Nullable Throwable> onDone) {
        file.writeWhole(REPLACE, required(data, "writeFile", "data").clone(), onDone);
    }
}
