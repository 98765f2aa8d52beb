package io.phaseloop.spi;

import io.phaseloop.KeepAlive;
import io.phaseloop.LoopClosedException;
import io.phaseloop.PhaseLoop;
import io.phaseloop.Registration;
import io.phaseloop.internal.thread.ThreadState;
import java.util.concurrent.RejectedExecutionException;
import java.util.function.Function;

/**
 * What every extension of a loop needs. {@link SchedulerPort}, {@link IoPort} and {@link TestPort} add what one kind of
 * extension does. Any thread may call a method unless it says otherwise.
 */
public interface LoopPort {
    /** The loop's port. */
    static LoopPort of(PhaseLoop loop) {
        return loop.port(LoopPort.class);
    }

    /** Whether this thread is inside a callback of any loop. False on a driver's thread between advances. */
    static boolean isInCallback() {
        return ThreadState.isInCallback();
    }

    /** Throws the standard error, naming {@code method}, unless this is the thread of a loop that has not ended. */
    void checkThread(String method);

    /** This loop's one object of the type, made on first use. It lives as long as the loop does. */
    <T> T attachment(Class<T> type, Function<? super PhaseLoop, ? extends T> factory);

    /** Queues a completion for the poll phase, even while the loop is closing. Returns false once it has ended. */
    boolean deliver(Runnable completion);

    /** Runs a cancellation: at once on the loop's thread, in the poll phase from another, not at all after the end. */
    void runOrDeliver(Runnable cancellation);

    /** Treats the failure as if a callback had thrown it: at once on the loop's thread, otherwise in the poll phase. */
    void reportUncaught(Throwable failure);

    /** The calling thread's context, for callbacks that the extension will run itself. */
    CallContext captureContext();

    /**
     * Keeps the loop alive for work that will report back. Unlike a plain keep-alive, it is awaited after the cut.
     *
     * @throws RejectedExecutionException if the loop has ended
     */
    KeepAlive beginWork(String description);

    /**
     * Tells the notice how the loop ends, until the result is closed; at once, if the loop has ended. The loop holds it
     * weakly, so that a wait whose source and subscriber are both gone is garbage: those two must refer to it.
     */
    Registration onClose(CloseNotice notice);

    /** Like {@link #onClose}, but the loop keeps the notice alive. */
    Registration retainUntilClose(CloseNotice notice);

    /** Whether the loop has begun to tell its notices that it is closing. */
    boolean isClosing();

    /** Whether closing has reached its second stage, in which timers are cancelled and waits fail. */
    boolean isCut();

    /** A new exception for work that the end of the loop cuts short. */
    LoopClosedException closedException();
}
