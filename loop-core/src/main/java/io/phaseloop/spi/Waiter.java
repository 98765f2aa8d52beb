package io.phaseloop.spi;

import io.phaseloop.LoopPort;
import io.phaseloop.LoopPort.CloseNotice;
import io.phaseloop.PhaseLoop;
import java.util.concurrent.atomic.AtomicBoolean;

/** A bridge that ends exactly once: of itself, by cancellation, or because its loop can do no more for it. */
abstract class Waiter implements CloseNotice {
    final PhaseLoop loop;
    final LoopPort port;
    private final AtomicBoolean over = new AtomicBoolean();

    Waiter(PhaseLoop loop) {
        this.loop = loop;
        this.port = LoopPort.of(loop);
    }

    /** Asks to hear of the loop's end. Returns false if there is nothing left to wait for. */
    final boolean beginWaiting() {
        if (!port.addCloseNotice(this)) {
            ended(port.closedException());
        } else if (isOver()) {
            port.removeCloseNotice(this);
        }
        return !isOver();
    }

    /** Returns true to the one caller that may now signal the end. */
    final boolean stopWaiting() {
        boolean first = !over.getAndSet(true);
        if (first) {
            port.removeCloseNotice(this);
        }
        return first;
    }

    final boolean isOver() {
        return over.get();
    }

    @Override
    public void drained() {
        ended(port.closedException());
    }
}
