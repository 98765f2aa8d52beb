package io.phaseloop.spi;

import io.phaseloop.internal.PaddedCounter;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * A {@link Relay} with backpressure. It asks the source only for what the subscriber has asked for, so that no value
 * ever has to miss its callback, and for at most {@code prefetch} values at a time. Any thread may request.
 *
 * @param <T> the values
 */
public abstract class DemandRelay<T> extends Relay<T> {
    /** How far {@code emitOn} requests ahead unless it is told otherwise. */
    public static final int DEFAULT_PREFETCH = 256;

    /** Asking again this soon lets a source on another thread wake before the loop has run out. */
    private static final int LARGEST_REFILL = 64;

    private final int refill;

    /** Requested by the subscriber, and not yet from the source. */
    private final Demand wanted = new Demand();

    private final AtomicInteger room;

    /** Keeps requests to the source serial. It starts taken, so that no value can overlap {@code onSubscribe}. */
    private final AtomicInteger forwarding = new AtomicInteger(1);

    /** Loop thread only. */
    private final PaddedCounter deliveredSinceRefill = new PaddedCounter();

    /** Made on the subscribing thread. */
    protected DemandRelay(Worker scheduler, int prefetch) {
        super(scheduler, prefetch);
        this.room = new AtomicInteger(prefetch);
        this.refill = Math.min(prefetch - prefetch / 4, LARGEST_REFILL);
    }

    /** Requests from the source. Called on any thread, one call at a time. */
    protected abstract void requestFromSource(long count);

    /** The subscriber wants more. */
    public final void request(long count) {
        if (count <= 0) {
            cutShort(Arguments.badRequest(count));
        } else {
            wanted.add(count);
            forward();
        }
    }

    @Override
    protected final void begin() {
        super.begin();
        forwardUntilQuiet();
    }

    @Override
    final void delivered() {
        if (deliveredSinceRefill.addAndGetPlain(1) == refill) {
            deliveredSinceRefill.addAndGetPlain(-refill);
            room.addAndGet(refill);
            forward();
        }
    }

    private void forward() {
        if (forwarding.getAndIncrement() == 0) {
            forwardUntilQuiet();
        }
    }

    private void forwardUntilQuiet() {
        int calls = 1;
        do {
            int count = wanted.take(room.get());
            if (count > 0 && !isOver()) {
                room.addAndGet(-count);
                requestFromSource(count);
            }
            calls = forwarding.addAndGet(-calls);
        } while (calls != 0);
    }
}
