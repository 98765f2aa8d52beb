package io.phaseloop.spi;

import io.phaseloop.PhaseLoop;
import io.phaseloop.Settled;
import java.io.IOException;
import java.nio.channels.SelectableChannel;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import java.util.function.IntConsumer;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** For authors of I/O resources: threads for blocking calls, and time to wind down when the loop closes. */
public interface IoPort extends LoopPort {
    /** The loop's port. */
    static IoPort of(PhaseLoop loop) {
        return loop.port(IoPort.class);
    }

    /**
     * Loop thread only. Runs a blocking call on the loop's own threads for that kind of work, and then {@code onDone} in
     * the poll phase. If the call is cut short first, {@code discard} gets its result instead, on any thread, so that it
     * can be closed.
     */
    <T extends @Nullable Object> void offload(
            Work kind,
            String description,
            Callable<? extends T> work,
            Consumer<? super Settled<T>> onDone,
            Consumer<? super T> discard);

    /**
     * Loop thread only. Has the loop's thread run {@code lastWork} once, after the last callback of a loop that has
     * closed or run dry, and before its channels are closed. It may block for the real nanoseconds that it is given.
     */
    void beforeChannelsClose(LongConsumer lastWork);

    /** The thread that runs the loop, or that ran it. */
    Thread thread();

    /**
     * Loop thread only. Like {@link PhaseLoop#watch}, for a channel of another I/O library, with no operations at first.
     * {@code onReady} runs in no context, since one connection serves many requests. If the loop ends with the channel
     * still watched, even by an abort, its thread runs {@code onLoopEnd} before it closes any channel.
     */
    HostedChannel host(String description, SelectableChannel channel, IntConsumer onReady, Runnable onLoopEnd)
            throws IOException;

    /**
     * Like {@link #deliver}, but a task that is queued during a poll phase runs at the end of that phase, unless a long
     * chain of them has already. So it may overtake one that was queued earlier.
     */
    boolean followUp(Runnable task);

    /** A kind of blocking call. */
    enum Work {
        /** Resolves a name. {@link PhaseLoop#shutdownNow()} interrupts it and fails it. */
        LOOKUP,
        /** Changes no file. {@link PhaseLoop#shutdownNow()} interrupts it and fails it. */
        READ,
        /** Changes a file. It is never interrupted or skipped, even if the loop is aborted. */
        WRITE
    }
}
