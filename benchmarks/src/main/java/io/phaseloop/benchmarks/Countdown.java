package io.phaseloop.benchmarks;

/** Tasks of four classes, so that no call site in a loop is monomorphic, which count down to one action. */
class Countdown {
    static final int MILLION = 1_000_000;

    // Each lambda is a class of its own.
    private final Runnable[] tasks = {() -> step(), () -> step(), () -> step(), () -> step()};
    private final Runnable done;

    /** Padded, so that a thread that reads {@link #tasks} does not contend with the one that counts. */
    private final int[] left = new int[64];

    Countdown(int count, Runnable done) {
        this.done = done;
        restart(count);
    }

    final Runnable task(int index) {
        return tasks[index & 3];
    }

    final void restart(int count) {
        left[32] = count;
    }

    private void step() {
        if (--left[32] == 0) {
            reachedZero();
        }
    }

    void reachedZero() {
        done.run();
    }

    /** The durations from 1 to {@code distinct}, each in turn, in a scattered order. */
    static long duration(int index, int distinct) {
        return 1 + index * 7919L % distinct;
    }
}
