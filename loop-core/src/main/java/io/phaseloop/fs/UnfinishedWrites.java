package io.phaseloop.fs;

import io.phaseloop.LoopClosedException;
import io.phaseloop.PhaseLoop;
import io.phaseloop.Registration;
import io.phaseloop.internal.Log;
import io.phaseloop.spi.CloseNotice;
import io.phaseloop.spi.LoopPort;
import java.nio.file.Path;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.concurrent.TimeUnit;

/**
 * Holds up the end of an aborted loop until its whole-file writes are done. They would go on without it, but the JVM
 * often exits next, and would leave a file emptied. Any thread.
 */
final class UnfinishedWrites implements CloseNotice {
    /** For a write that is stuck, as on a pipe that nobody reads. */
    private static final long LONGEST_WAIT_NANOS = TimeUnit.SECONDS.toNanos(2);

    private final PhaseLoop loop;

    /** Guarded by the lock. */
    private final Set<Write> writes = new LinkedHashSet<>();

    private UnfinishedWrites(PhaseLoop loop) {
        this.loop = loop;
        LoopPort.of(loop).retainUntilClose(this);
    }

    static UnfinishedWrites of(LoopPort port) {
        return port.attachment(UnfinishedWrites.class, UnfinishedWrites::new);
    }

    /** Counts a write until the result is closed. */
    synchronized Registration begin(Path path) {
        Write write = new Write(path);
        writes.add(write);
        return write;
    }

    @Override
    public synchronized void ended(LoopClosedException why) {
        long deadline = System.nanoTime() + LONGEST_WAIT_NANOS;
        // An interrupt is one of the things that abort a loop.
        boolean interrupted = false;
        for (long left = LONGEST_WAIT_NANOS; !writes.isEmpty() && left > 0; left = deadline - System.nanoTime()) {
            try {
                TimeUnit.NANOSECONDS.timedWait(this, left);
            } catch (InterruptedException e) {
                interrupted = true;
            }
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
        for (Write write : writes) {
            Log.warn(loop + " ended before " + write.path + " was written. The write goes on unless the JVM exits.");
        }
    }

    private final class Write implements Registration {
        private final Path path;

        Write(Path path) {
            this.path = path;
        }

        @Override
        public void close() {
            synchronized (UnfinishedWrites.this) {
                writes.remove(this);
                UnfinishedWrites.this.notifyAll();
            }
        }
    }
}
