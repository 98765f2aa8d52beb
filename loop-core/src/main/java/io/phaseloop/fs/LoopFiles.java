package io.phaseloop.fs;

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
import io.phaseloop.function.CheckedFunction;
import io.phaseloop.spi.IoPort;
import java.nio.channels.FileChannel;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Reads and writes files without blocking the loop: the core of Node's {@code fs} and {@code fs/promises}.
 *
 * <p>The work runs on the loop's offload executor, opening in one trip and reading or writing in another. Callbacks run
 * and promises are settled in the poll phase, with the {@link AsyncLocal} values of the call. The work keeps the loop
 * alive, closing waits for it, and virtual time stands still for it. Call these methods on the loop's thread.
 */
public final class LoopFiles {
    private static final int CHUNK_BYTES = 64 * 1024;

    private LoopFiles() {}

    /**
     * Reads the whole file, and calls back with null and the bytes, or with the failure and null. A file too large for
     * one array fails: use {@link #createReadStream}.
     */
    public static void readFile(
            PhaseLoop loop, Path path, BiConsumer<@Nullable Throwable, byte @Nullable []> callback) {
        required(callback, "readFile", "callback");
        read(file("readFile", loop, path), outcome -> {
            Throwable failure = failureOf(outcome);
            callback.accept(failure, failure == null ? outcome.getOrThrow() : null);
        });
    }

    /** Like {@link #readFile(PhaseLoop, Path, BiConsumer)}, as a promise. */
    public static Promise<byte[]> readFile(PhaseLoop loop, Path path) {
        OffloadedFile file = file("readFile", loop, path);
        Resolvers<byte[]> result = Promise.withResolvers();
        read(file, result::settle);
        return result.promise();
    }

    /** Creates or replaces the file, and calls back with null or the failure. The array may be reused at once. */
    public static void writeFile(PhaseLoop loop, Path path, byte[] data, Consumer<@Nullable Throwable> callback) {
        required(callback, "writeFile", "callback");
        write(file("writeFile", loop, path), data, callback);
    }

    /** Like {@link #writeFile(PhaseLoop, Path, byte[], Consumer)}, as a promise. */
    public static Promise<@Nullable Void> writeFile(PhaseLoop loop, Path path, byte[] data) {
        OffloadedFile file = file("writeFile", loop, path);
        Resolvers<@Nullable Void> result = Promise.<@Nullable Void>withResolvers();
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
        OffloadedFile file = file("createReadStream", loop, path);
        if (chunkBytes <= 0) {
            throw new IllegalArgumentException(
                    "createReadStream() was given a chunk size of " + chunkBytes + ". Pass a positive one.");
        }
        return new FileStream(loop, path, file, chunkBytes);
    }

    private static OffloadedFile file(String method, PhaseLoop loop, Path path) {
        IoPort port = IoPort.of(required(loop, method, "loop"));
        port.checkThread(method);
        return new OffloadedFile(port, required(path, method, "path"));
    }

    private static void read(OffloadedFile file, Consumer<Settled<byte[]>> onDone) {
        openAndUse(file, "reading", WholeFiles::read, onDone, READ);
    }

    private static void write(OffloadedFile file, byte[] data, Consumer<@Nullable Throwable> onDone) {
        byte[] copy = required(data, "writeFile", "data").clone();
        openAndUse(
                file,
                "writing",
                channel -> WholeFiles.write(channel, copy),
                outcome -> onDone.accept(failureOf(outcome)),
                WRITE,
                CREATE,
                TRUNCATE_EXISTING);
    }

    private static <T> void openAndUse(
            OffloadedFile file,
            String activity,
            CheckedFunction<FileChannel, T> operation,
            Consumer<Settled<T>> onDone,
            OpenOption... options) {
        // Closing belongs to the operation, because it is where some file systems report a failed write.
        CheckedFunction<FileChannel, T> thenClose = channel -> {
            try (channel) {
                return operation.apply(channel);
            }
        };
        Consumer<Settled<T>> finish = outcome -> {
            file.close();
            onDone.accept(outcome);
        };
        file.open(
                failure -> {
                    if (failure == null) {
                        file.use(activity, thenClose, finish);
                    } else {
                        finish.accept(new Settled.Rejected<T>(failure));
                    }
                },
                options);
    }

    private static @Nullable Throwable failureOf(Settled<?> outcome) {
        return outcome instanceof Settled.Rejected<?> rejected ? rejected.reason() : null;
    }
}
