package io.phaseloop.fs;

import io.phaseloop.LoopClosedException;
import io.phaseloop.Registration;
import io.phaseloop.Settled;
import io.phaseloop.function.CheckedFunction;
import io.phaseloop.spi.CloseNotice;
import io.phaseloop.spi.IoPort;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.FileSystemException;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A file on which each operation is one trip to the offload executor, answered in the poll phase. It is closed if the
 * loop ends between two trips. Loop thread only.
 */
final class OffloadedFile implements CloseNotice {
    private final IoPort port;
    private volatile Registration closeNotice = () -> {};

    private final Path path;
    private IoPort.Work work = IoPort.Work.READ;
    private volatile @Nullable FileChannel channel;

    OffloadedFile(IoPort port, Path path) {
        this.port = port;
        this.path = path;
    }

    /** Calls {@code onDone} with null, or with the failure. */
    void open(Consumer<@Nullable Throwable> onDone, OpenOption... options) {
        work = Arrays.asList(options).contains(java.nio.file.StandardOpenOption.WRITE)
                ? IoPort.Work.WRITE
                : IoPort.Work.READ;
        port.<FileChannel>offload(
                work,
                "opening of " + path,
                () -> FileChannel.open(path, options),
                opened -> {
                    if (opened instanceof Settled.Rejected<?> rejected) {
                        onDone.accept(explain(rejected.reason()));
                        return;
                    }
                    channel = opened.getOrThrow();
                    closeNotice = port.retainUntilClose(this);
                    onDone.accept(null);
                },
                this::close);
    }

    <T> void use(String activity, CheckedFunction<FileChannel, T> operation, Consumer<Settled<T>> onDone) {
        FileChannel open = Objects.requireNonNull(channel);
        port.<T>offload(
                work,
                activity + " of " + path,
                () -> operation.apply(open),
                outcome -> onDone.accept(
                        outcome instanceof Settled.Rejected<?> rejected
                                ? new Settled.Rejected<>(explain(rejected.reason()))
                                : outcome),
                unused -> {});
    }

    /** Any thread, any number of times. */
    void close() {
        closeNotice.close();
        close(channel);
    }

    @Override
    public void ended(LoopClosedException why) {
        close();
    }

    private void close(@Nullable FileChannel open) {
        try {
            if (open != null) {
                open.close();
            }
        } catch (IOException e) {
            port.reportUncaught(explain(e));
        }
    }

    /** The JDK names the file when opening fails, but not when reading or writing does. */
    private Throwable explain(Throwable failure) {
        if (failure instanceof IOException && !(failure instanceof FileSystemException)) {
            return new FileSystemException(path.toString(), null, failure.getMessage()).initCause(failure);
        }
        return failure;
    }
}
