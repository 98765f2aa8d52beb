package io.phaseloop;

import io.phaseloop.internal.Parker;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.spi.SelectorProvider;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.Semaphore;

/**
 * Sleeping, in a form that Lincheck can follow: it cannot see into a real selector, and it lets {@code LockSupport.park}
 * return at any time, which would hide a lost wake-up. As with both of those, an early wake-up ends the next sleep, and
 * several count as one. There are no channels and no time, so only a wake-up ends a sleep.
 */
final class ModelSelector extends Selector implements Parker {
    private final Semaphore wakeUps = new Semaphore(0);

    @Override
    public void park(long nanos) {
        wakeUps.acquireUninterruptibly();
        wakeUps.drainPermits();
    }

    @Override
    public void unpark() {
        wakeUps.release();
    }

    @Override
    public int select(long timeout) {
        park(timeout);
        return 0;
    }

    @Override
    public int select() {
        return select(0);
    }

    @Override
    public int selectNow() {
        wakeUps.drainPermits();
        return 0;
    }

    @Override
    public Selector wakeup() {
        unpark();
        return this;
    }

    @Override
    public Set<SelectionKey> keys() {
        return Set.of();
    }

    @Override
    public Set<SelectionKey> selectedKeys() {
        return new HashSet<>();
    }

    @Override
    public boolean isOpen() {
        return true;
    }

    @Override
    public SelectorProvider provider() {
        return SelectorProvider.provider();
    }

    @Override
    public void close() {}
}
