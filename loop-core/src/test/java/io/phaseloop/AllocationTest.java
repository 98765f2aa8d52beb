package io.phaseloop;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;
import java.util.function.BiConsumer;
import org.junit.jupiter.api.Test;

class AllocationTest {
    private static final int CALLBACKS = 1_000_000;
    private static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();

    @Test
    void nextTickAllocatesNothing() {
        assertThat(bytesForAChainOf(PhaseLoop::nextTick)).isLessThan(CALLBACKS / 10);
    }

    @Test
    void microtaskAllocatesNothing() {
        assertThat(bytesForAChainOf(PhaseLoop::queueMicrotask)).isLessThan(CALLBACKS / 10);
    }

    private static long bytesForAChainOf(BiConsumer<PhaseLoop, Runnable> schedule) {
        long[] bytes = new long[1];
        PhaseLoop.run(loop -> {
            schedule.accept(loop, new Runnable() {
                private int left = CALLBACKS;

                @Override
                public void run() {
                    if (--left > 0) {
                        schedule.accept(loop, this);
                    } else {
                        bytes[0] += THREADS.getCurrentThreadAllocatedBytes();
                    }
                }
            });
            bytes[0] -= THREADS.getCurrentThreadAllocatedBytes();
        });
        assertThat(bytes[0]).isNotNegative();
        return bytes[0];
    }
}
