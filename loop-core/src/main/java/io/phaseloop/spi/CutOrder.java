package io.phaseloop.spi;

import java.util.ArrayDeque;
import java.util.Queue;

/**
 * Has one loop's relays give up in turn, each after the last has delivered its failure, which may become a fallback
 * for the next. An idle loop tells them at that pace anyway, but a busy one does not wait. Loop thread only.
 */
final class CutOrder {
    private final Queue<Relay<?>> waiting = new ArrayDeque<>();
    private boolean isTaken;

    void add(Relay<?> relay) {
        waiting.add(relay);
        if (!isTaken) {
            next();
        }
    }

    /** The relay whose turn it was has finished. */
    void next() {
        isTaken = true;
        for (Relay<?> relay = waiting.poll(); relay != null; relay = waiting.poll()) {
            if (relay.giveUp(this)) {
                return;
            }
        }
        isTaken = false;
    }
}
