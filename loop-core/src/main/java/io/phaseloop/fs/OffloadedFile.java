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
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A file on which each operation is one trip to another thread, answered in the poll phase. One trip is under way at a
 * time. The file is closed if the loop ends between two, and by the JDK if it becomes garbage. Loop thread only.
 */
final class OffloadedFile implements CloseNotice {
    final Path path;
    private final IoPort port;
    private final IoPort.Work kind;
    private volatile Registration closeNotice = () -> {};
    private volatile @Nullable FileChannel channel;
    private boolean away;

    /** The first failure of a trip, or the reason for closing. */
    private @Nullable Throwable failure;

    /** Who waits for a close that waits for a trip. */
    private @Nullable Consumer<@Nullable Throwable> onClosed;

    OffloadedFile(IoPort port, IoPort.Work kind, Path path) {
        this.port = port;
        this.kind = kind;
        this.path = path;
    }

    static @Nullable Throwable failureOf(Settled<?> outcome) {
        return outcome instanceof Settled.Rejected<?> rejected ? rejected.reason() : null;
    }

    /** Whether the file is open, and no trip is under way. */
    boolean isIdle() {
        return channel != null && !away;
    }

    /** Calls {@code onDone} with null, or with the failure. */
    void open(Set<? extends OpenOption> options, Consumer<@Nullable Throwable> onDone) {
        Consumer<Settled<FileChannel>> adopt = opened -> {
            if (failureOf(opened) == null) {
                channel = opened.getOrThrow();
                closeNotice = port.onClose(this);
            }
            onDone.accept(failureOf(opened));
        };
        trip("opening", () -> FileChannel.open(path, options), adopt, this::closeHere);
    }

    <T> void use(String activity, CheckedFunction<FileChannel, T> operation, Consumer<Settled<T>> onDone) {
        FileChannel open = Objects.requireNonNull(channel);
        trip(activity, () -> operation.apply(open), onDone, unused -> {});
    }

    /** Opens, writes and closes the file in one trip, so that the end of the loop cannot come in between. */
    void writeWhole(Set<? extends OpenOption> options, byte[] data, Consumer<@Nullable Throwable> onDone) {
        Registration unfinished = UnfinishedWrites.of(port).begin(path);
        Callable<Integer> work = () -> {
            try (unfinished;
                    FileChannel open = FileChannel.open(path, options)) {
                return WholeFiles.write(open, data, 0, data.length);
            }
        };
        Consumer<Settled<Integer>> finish = outcome -> {
            // An executor that refuses the work never runs it.
            unfinished.close();
            onDone.accept(failureOf(outcome));
        };
        trip("writing", work, finish, unused -> {});
    }

    /**
     * Closes the file after the trip that is under way, in a trip of its own: some file systems block there, and report
     * a failed write only then. {@code onDone} gets the cause, or else the file's first failure, or null.
     */
    void close(@Nullable Throwable cause, Consumer<@Nullable Throwable> onDone) {
        if (cause != null) {
            failure = cause;
        }
        onClosed = onDone;
        closeIfAsked();
    }

    /** Closes the file on this thread, which may be any. */
    void closeHere() {
        closeNotice.close();
        closeHere(channel);
    }

    @Override
    public void ended(LoopClosedException why) {
        closeHere();
    }

    private void closeIfAsked() {
        Consumer<@Nullable Throwable> onDone = onClosed;
        if (onDone == null || away) {
            return;
        }
        onClosed = null;
        if (channel == null) {
            onDone.accept(failure);
            return;
        }
        CheckedFunction<FileChannel, Boolean> close = open -> {
            open.close();
            return true;
        };
        use("closing", close, outcome -> {
            closeHere();
            onDone.accept(failure);
        });
    }

    private <T> void trip(String activity, Callable<T> work, Consumer<Settled<T>> onDone, Consumer<T> discard) {
        away = true;
        port.<T>offload(kind, activity + " of " + path, work, outcome -> returned(outcome, onDone), discard);
    }

    private <T> void returned(Settled<T> outcome, Consumer<Settled<T>> onDone) {
        away = false;
        Throwable cause = failureOf(outcome);
        Throwable explained = cause == null ? null : explain(cause);
        // A read that closing has interrupted is no fault of the file.
        if (failure == null && !(cause instanceof LoopClosedException)) {
            failure = explained;
        }
        onDone.accept(explained == null ? outcome : new Settled.Rejected<>(explained));
        closeIfAsked();
    }

    private void closeHere(@Nullable FileChannel open) {
        try {
            if (open != null) {
                open.close();
            }
        } catch (IOException e) {
            port.reportUncaught(explain(e));
        }
    }

    /** The JDK names the file when opening fails, but not when reading or writing does. */
    private Throwable explain(Throwable cause) {
        if (cause instanceof IOException && !(cause instanceof FileSystemException)) {
            return new FileSystemException(path.toString(), null, cause.getMessage()).initCause(cause);
        }
        return cause;
    }
}
