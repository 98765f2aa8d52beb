package io.phaseloop.net;

import io.phaseloop.PhaseLoop;
import io.phaseloop.internal.Log;
import io.phaseloop.internal.Nanos;
import io.phaseloop.internal.ShrinkingSet;
import io.phaseloop.spi.IoPort;
import io.phaseloop.spi.LoopPort;
import java.io.IOException;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.util.List;

/**
 * A loop's connected wires, so that each can {@link Linger} when the loop ends. That happens after the last callback,
 * on a selector of its own, so it changes no order and needs no timer. Loop thread only.
 */
final class OpenWires {
    private final ShrinkingSet<Wire> wires = new ShrinkingSet<>();
    private final PhaseLoop loop;

    private OpenWires(PhaseLoop loop) {
        this.loop = loop;
        IoPort.of(loop).beforeChannelsClose(this::lingerAtTheEnd);
    }

    static OpenWires of(PhaseLoop loop) {
        return LoopPort.of(loop).attachment(OpenWires.class, OpenWires::new);
    }

    void add(Wire wire) {
        wires.add(wire);
    }

    void remove(Wire wire) {
        wires.remove(wire);
    }

    /** Blocks until no wire lingers, or the time is up. The loop closes the channels afterwards. */
    private void lingerAtTheEnd(long mostNanos) {
        long start = System.nanoTime();
        List<Wire> lingering =
                wires.toList().stream().filter(wire -> wire.linger.begin()).toList();
        if (lingering.isEmpty()) {
            return;
        }
        try (Selector selector = Selector.open()) {
            for (Wire wire : lingering) {
                wire.channel.register(selector, SelectionKey.OP_READ, wire.linger);
            }
            for (long left = longestLeft(selector); left > 0; left = longestLeft(selector)) {
                long allowed = mostNanos - (System.nanoTime() - start);
                if (allowed <= 0 || Thread.currentThread().isInterrupted()) {
                    Log.warn(loop + " has no more time to wait for the peers of its sockets to end. One that is still"
                            + " sending may lose the last of what it was sent.");
                    return;
                }
                selector.select(OpenWires::discardInput, Nanos.ceilMillis(Math.min(left, allowed)));
            }
        } catch (IOException e) {
            Log.warn(loop + " could not wait for the peers of its sockets to read their last data.", e);
        }
    }

    private static void discardInput(SelectionKey key) {
        if (!((Linger) key.attachment()).discardInput()) {
            key.cancel();
        }
    }

    private static long longestLeft(Selector selector) {
        return selector.keys().stream()
                .filter(SelectionKey::isValid)
                .mapToLong(key -> ((Linger) key.attachment()).nanosLeft())
                .max()
                .orElse(0);
    }
}
