package io.phaseloop.internal.watchdog;

import io.phaseloop.internal.Log;
import io.phaseloop.internal.Nanos;
import io.phaseloop.internal.bridge.Offloads;
import io.phaseloop.internal.thread.Inbox;
import io.phaseloop.internal.thread.LoopState;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Warns of a full inbox, and of offloaded work that waits long for a thread. */
public final class BacklogWatch implements Inspection {
    private final LoopState state;
    private final Inbox inbox;
    private final Offloads offloads;
    private final long thresholdNanos;

    private boolean warnedOfInbox;
    private boolean warnedOfPool;
    private @Nullable Object longestWaiting;
    private long waitingSinceNanos;

    public BacklogWatch(LoopState state, Inbox inbox, Offloads offloads, Duration threshold) {
        this.state = state;
        this.inbox = inbox;
        this.offloads = offloads;
        this.thresholdNanos = Nanos.of(threshold);
    }

    @Override
    public long napNanos() {
        return Watchdog.LONGEST_NAP_NANOS;
    }

    @Override
    public void inspect(long nowNanos) {
        inspectInbox();
        inspectOffloads(nowNanos);
    }

    private void inspectInbox() {
        if (inbox.size() == 0) {
            warnedOfInbox = false;
        } else if (!warnedOfInbox && !inbox.hasRoom() && !state.isShutdown()) {
            warnedOfInbox = true;
            Log.warn("The inbox of " + state + " has reached its limit, with " + inbox.size()
                    + " tasks waiting. It refuses execute(), submit() and Reactor tasks, but still grows with work"
                    + " that cannot be refused. Submit more slowly, or find what blocks the loop.");
        }
    }

    private void inspectOffloads(long nowNanos) {
        Object oldest = offloads.longestWaiting();
        if (oldest == null || !oldest.equals(longestWaiting)) {
            longestWaiting = oldest;
            waitingSinceNanos = nowNanos;
            warnedOfPool &= oldest != null;
        } else if (!warnedOfPool && nowNanos - waitingSinceNanos >= thresholdNanos) {
            warnedOfPool = true;
            Log.warn(
                    state + " has work that has waited " + TimeUnit.NANOSECONDS.toMillis(nowNanos - waitingSinceNanos)
                            + " ms for a pool thread: " + oldest + ". In all, " + offloads.waitingCount()
                            + " piece(s) are waiting. Find what blocks the pool's threads, or pass a larger offloadExecutor().");
        }
    }
}
