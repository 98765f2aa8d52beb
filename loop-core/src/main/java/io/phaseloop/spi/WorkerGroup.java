package io.phaseloop.spi;

import io.phaseloop.LoopClosedException;
import io.phaseloop.Phase;
import io.phaseloop.PhaseLoop;
import io.phaseloop.Registration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;

/** What a scheduler's {@link Worker} shares with its children: where their tasks run, and their graceful disposal. */
final class WorkerGroup {
    private static final int PADDING = 16;

    final PhaseLoop loop;
    final SchedulerPort port;
    final Phase phase;
    final Admission admission;

    /** For the tasks whose order needs no lane of their worker's. */
    final Lane lane;

    /** Counts in its middle, so that the loop's write for each task shares no cache line with what submitters read. */
    private final int[] taskCount = new int[2 * PADDING + 1];

    private volatile @Nullable Drain drain;

    WorkerGroup(PhaseLoop loop, Phase phase, Admission admission) {
        this.loop = loop;
        this.port = SchedulerPort.of(loop);
        this.phase = phase;
        this.admission = admission;
        this.lane = port.newLane(phase);
    }

    /** Any thread. Runs {@code first} on the loop, and completes once no task is left or the loop has ended. */
    synchronized CompletionStage<Void> drain(Runnable first) {
        Drain current = drain;
        if (current == null) {
            current = new Drain(first);
            drain = current;
            current.notice = port.retainUntilClose(current);
            if (!port.deliver(current::begin)) {
                current.finish();
            }
        }
        return current.done.minimalCompletionStage();
    }

    boolean isDraining() {
        return drain != null;
    }

    /** Loop thread only. */
    void taskAdmitted() {
        taskCount[PADDING]++;
    }

    /** Loop thread only. */
    void taskRetired() {
        if (--taskCount[PADDING] == 0) {
            Drain current = drain;
            if (current != null && current.begun) {
                // In a callback of its own, because the last task may be cancelling itself and still running.
                port.deliver(current::finish);
            }
        }
    }

    private final class Drain implements CloseNotice {
        private final CompletableFuture<Void> done = new CompletableFuture<>();
        private final Runnable first;
        private volatile Registration notice = () -> {};

        /** Whether the tasks that other threads sent before it have arrived, and are counted. Loop thread only. */
        private boolean begun;

        Drain(Runnable first) {
            this.first = first;
        }

        void begin() {
            first.run();
            begun = true;
            if (taskCount[PADDING] == 0) {
                finish();
            }
        }

        void finish() {
            notice.close();
            done.complete(null);
        }

        @Override
        public void ended(LoopClosedException why) {
            finish();
        }
    }
}
