package io.phaseloop.net;

import io.phaseloop.PhaseLoop;
import io.phaseloop.TimerHandle;
import io.phaseloop.internal.Nanos;
import java.io.IOException;
import java.net.StandardSocketOptions;
import java.nio.channels.SelectionKey;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Closes a wire without losing what the system has yet to deliver.
 *
 * <p>Input that meets a closed descriptor resets the connection, and the system then drops the output that it still
 * holds. The JDK cannot tell whether it holds any. So a wire that has written recently is half-closed, and discards
 * input until the peer ends or falls silent. Input during that time counts as recent too, since a peer that is still
 * reading tends to answer. The time is real under any clock, as the peer's is. Loop thread only.
 */
final class Linger {
    private static final long QUIET_NANOS = TimeUnit.SECONDS.toNanos(2);

    /** For a peer that never stops sending. */
    private static final long LONGEST_NANOS = TimeUnit.SECONDS.toNanos(30);

    private final PhaseLoop loop;
    private final Wire wire;
    private boolean hasWritten;
    private boolean lingering;
    private long activeAt;
    private long beganAt;
    private @Nullable OpenWires register;
    private @Nullable TimerHandle timer;

    Linger(PhaseLoop loop, Wire wire) {
        this.loop = loop;
        this.wire = wire;
    }

    /** The wire is connected, so the end of the loop must see to it. */
    void enlist() {
        register = OpenWires.of(loop);
        register.add(wire);
    }

    void outputLeft() {
        hasWritten = true;
        activeAt = System.nanoTime();
    }

    void inputArrived() {
        if (hasWritten) {
            long now = System.nanoTime();
            if (lingering || now - activeAt < QUIET_NANOS) {
                activeAt = now;
            }
        }
    }

    /** Closes the wire, now or after lingering in the background of the loop, which it does not keep alive. */
    void close() {
        if (!begin()) {
            wire.close();
            return;
        }
        wire.keepLoopAlive(false);
        wire.watchFor(SelectionKey.OP_WRITE, false);
        wire.watchFor(SelectionKey.OP_READ, true);
        wire.handOver(ready -> {
            if (!discardInput()) {
                wire.close();
            }
        });
        closeWhenQuiet();
    }

    /** Half-closes, and returns whether the wire has to linger. */
    boolean begin() {
        if (lingering || wire.resetsOnClose()) {
            return lingering;
        }
        try {
            wire.channel.shutdownOutput();
            if (wire.hasPeerEnded()) {
                return false;
            }
            boolean recent = System.nanoTime() - activeAt < QUIET_NANOS;
            // Nobody knows when unread input arrived, so it may be recent.
            boolean hadUnread = discardUnread();
            lingering = hasWritten && (recent || hadUnread) && !wire.hasPeerEnded();
        } catch (IOException alreadyReset) {
            // Then there is no output left to protect.
        }
        beganAt = System.nanoTime();
        activeAt = beganAt;
        return lingering;
    }

    /** Drops what has arrived, and returns whether more may come. */
    boolean discardInput() {
        try {
            return wire.receive() >= 0;
        } catch (IOException reset) {
            return false;
        }
    }

    /** How long the wire still has to linger if no more input comes. */
    long nanosLeft() {
        long now = System.nanoTime();
        return Math.min(QUIET_NANOS - (now - activeAt), LONGEST_NANOS - (now - beganAt));
    }

    /** The wire is being closed. */
    void stop() {
        if (timer != null) {
            timer.cancel();
        }
        if (register != null) {
            register.remove(wire);
        }
    }

    private boolean discardUnread() throws IOException {
        // Bounded by what the system can hold, because the peer may be sending without end.
        long most = 2L * wire.channel.getOption(StandardSocketOptions.SO_RCVBUF);
        long total = 0;
        for (int count = wire.receive(); count > 0 && total < most; count = wire.receive()) {
            total += count;
        }
        return total > 0;
    }

    private void closeWhenQuiet() {
        long left = nanosLeft();
        if (left > 0) {
            timer = loop.setTimeout(this::closeWhenQuiet, Nanos.ceilMillis(left))
                    .unref();
        } else {
            wire.close();
        }
    }
}
