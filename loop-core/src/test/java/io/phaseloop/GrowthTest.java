package io.phaseloop;

import static io.phaseloop.support.Waits.onLoop;
import static io.phaseloop.support.Waits.onOtherThread;
import static io.phaseloop.support.Waits.until;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.sun.management.UnixOperatingSystemMXBean;
import io.phaseloop.spi.Admission;
import io.phaseloop.spi.Task;
import io.phaseloop.spi.Worker;
import io.phaseloop.support.ChildJvm;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.channels.Pipe;
import java.nio.channels.SelectionKey;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntConsumer;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** What a loop took for a burst, or for its life, it gives back. */
@Tag("thorough")
class GrowthTest {
    enum Check {
        BURSTS,
        MANY_LOOPS
    }

    @Test
    void memoryOfABurstIsGivenBackWhileTheLoopLives() throws Exception {
        // Room for the largest burst, and a collector that leaves no garbage in place to be counted.
        List<String> roomy = List.of("-Xmx1g", "-Xmn900m", "-XX:+UseSerialGC", "-XX:MarkSweepAlwaysCompactCount=1");

        assertThat(ChildJvm.run(roomy, GrowthTest.class, Check.BURSTS)).contains("keep-alives: ");
    }

    @Test
    void tenThousandLoopsLeaveNoThreadDescriptorOrMemory() throws Exception {
        assumeTrue(ManagementFactory.getOperatingSystemMXBean() instanceof UnixOperatingSystemMXBean);

        assertThat(ChildJvm.run(List.of(), GrowthTest.class, Check.MANY_LOOPS)).contains("loops: ");
    }

    public static void main(String[] args) throws IOException {
        switch (Check.valueOf(args[0])) {
            case BURSTS -> new Bursts().checkAll();
            case MANY_LOOPS -> checkManyLoops();
        }
    }

    private static void checkManyLoops() throws IOException {
        UnixOperatingSystemMXBean system = (UnixOperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean();
        system.getOpenFileDescriptorCount();
        Set<Thread> threads = Thread.getAllStackTraces().keySet();
        useAndCloseLoops(3);
        long descriptors = system.getOpenFileDescriptorCount();
        long heap = liveBytes();

        useAndCloseLoops(10_000);

        until(
                "the watchdog has ended too",
                () -> threads.containsAll(Thread.getAllStackTraces().keySet()));
        assertThat(system.getOpenFileDescriptorCount()).isLessThanOrEqualTo(descriptors);
        checkKept("loops", heap);
    }

    /** Each is left with a timer set and a channel watched. */
    private static void useAndCloseLoops(int count) throws IOException {
        for (int i = 0; i < count; i++) {
            Pipe pipe = Pipe.open();
            if (i % 3 == 0) {
                PhaseLoop.run(loop -> leaveOpen(loop, pipe));
            } else if (i % 3 == 1) {
                try (LoopDriver driver = PhaseLoop.builder().driver()) {
                    leaveOpen(driver.loop(), pipe);
                }
            } else {
                try (PhaseLoop loop = PhaseLoop.start()) {
                    onLoop(loop, () -> leaveOpen(loop, pipe));
                }
            }
            pipe.sink().close();
        }
    }

    private static ChannelWatch leaveOpen(PhaseLoop loop, Pipe pipe) throws IOException {
        loop.setInterval(() -> {}, 60_000).unref();
        return loop.watch(pipe.source(), SelectionKey.OP_READ, ops -> {}).unref();
    }

    private static void checkKept(String what, long bytesBefore) {
        long kept = liveBytes() - bytesBefore;
        System.out.println(what + ": " + kept / 1024 + " KiB kept");
        assertThat(kept).as(what).isLessThan(512 * 1024);
    }

    private static long liveBytes() {
        System.gc();
        return ManagementFactory.getMemoryPoolMXBeans().stream()
                .filter(pool -> pool.getCollectionUsage() != null)
                .mapToLong(pool -> pool.getCollectionUsage().getUsed())
                .sum();
    }

    private static final class Bursts {
        private static final int TEN_MILLION = 10_000_000;
        private static final int MILLION = 1_000_000;

        private final LoopDriver driver = PhaseLoop.builder()
                .inboxLimit(Integer.MAX_VALUE)
                .stallThreshold(Duration.ofMinutes(5))
                .driver();
        private final PhaseLoop loop = driver.loop();
        private final Worker worker = new Worker(loop.schedulers().check(), Admission.LIMITED);
        private final AtomicInteger runs = new AtomicInteger();
        private final Runnable count = runs::incrementAndGet;

        void checkAll() {
            check("nextTicks", TEN_MILLION, i -> loop.nextTick(count));
            check("microtasks", TEN_MILLION, i -> loop.queueMicrotask(count));
            check("immediates", TEN_MILLION, i -> loop.setImmediate(count));
            check("poll tasks", TEN_MILLION, i -> loop.execute(count));
            check("timers", TEN_MILLION, i -> loop.setTimeout(count, i % 1000));
            check("timers of distinct durations", MILLION, i -> loop.setTimeout(count, i));
            check("delayed worker tasks", MILLION, i -> worker.newChild().schedule(new Task(count), 1));
            checkForeign("foreign poll tasks", TEN_MILLION, i -> loop.execute(count));
            checkForeign("foreign worker tasks", MILLION, i -> worker.schedule(new Task(count)));
            checkForeign("futures", MILLION / 4, i -> {
                var unused = loop.submit(() -> Promise.resolve(runs.incrementAndGet()));
            });
            check("keep-alives", MILLION / 4, i -> {
                KeepAlive hold = loop.keepAlive();
                loop.nextTick(hold::close);
                runs.incrementAndGet();
            });
        }

        private void check(String what, int size, IntConsumer step) {
            checkBurst(what, size, () -> repeat(size, step));
        }

        private void checkForeign(String what, int size, IntConsumer step) {
            checkBurst(what, size, () -> onOtherThread(() -> repeat(size, step)));
        }

        private void checkBurst(String what, int size, Runnable burst) {
            long before = liveBytes();
            runs.set(0);
            burst.run();
            driver.runUntilIdle();
            checkKept(what, before);
            assertThat(runs).as(what).hasValue(size);
        }

        private static void repeat(int times, IntConsumer step) {
            for (int i = 0; i < times; i++) {
                step.accept(i);
            }
        }
    }
}
