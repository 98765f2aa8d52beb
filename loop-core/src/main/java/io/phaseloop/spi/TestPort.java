package io.phaseloop.spi;

import io.phaseloop.PhaseLoop;

/** For test tools. */
public interface TestPort extends LoopPort {
    /** The loop's port. */
    static TestPort of(PhaseLoop loop) {
        return loop.port(TestPort.class);
    }

    /** Stops the loop after the current callback, whatever its handlers. {@code run} or the advance throws the cause. */
    void abort(Throwable cause);

    /**
     * Like {@link #abort}, for a loop whose thread is blocked. The calling thread fails whatever waits for the loop, which
     * frees the loop's own if it is among them.
     */
    void abortBlocked(Throwable cause);

    /**
     * Loop thread only. Once the loop's thread has made this many calls of a kind, only about one in a thousand more gets
     * a site in its origin. Finding one takes microseconds.
     */
    void sampleSitesAfter(int calls);

    /** On the thread that is or was the loop's. Whether sampling has left any origin without its site. */
    boolean hasSkippedSites();
}
