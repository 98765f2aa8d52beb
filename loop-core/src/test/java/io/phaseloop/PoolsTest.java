package io.phaseloop;

import static io.phaseloop.support.Waits.await;
import static io.phaseloop.support.Waits.onLoop;
import static org.assertj.core.api.Assertions.assertThat;

import io.phaseloop.internal.engine.Engine;
import io.phaseloop.internal.thread.Inbox;
import io.phaseloop.internal.thread.Mode;
import io.phaseloop.internal.thread.ThreadState;
import io.phaseloop.internal.watchdog.BacklogWatch;
import io.phaseloop.spi.IoPort;
import io.phaseloop.support.Warnings;
import java.net.URL;
import java.net.URLClassLoader;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Which threads blocking work gets, and what it finds there. */
class PoolsTest {
    private static final int MORE_THAN_THE_THREADS = Runtime.getRuntime().availableProcessors() + 8;

    private final CompletableFuture<String> stuck = new CompletableFuture<>();

    @AfterEach
    void unstick() {
        stuck.complete("free");
    }

    @Test
    void usersWorkAndAnotherLoopsFilesHoldUpNeitherFilesNorLookups() {
        try (PhaseLoop blocked = PhaseLoop.start();
                PhaseLoop other = PhaseLoop.start()) {
            for (int i = 0; i < MORE_THAN_THE_THREADS; i++) {
                onLoop(blocked, () -> blocked.offload(stuck::get));
                var unused = io(blocked, IoPort.Work.READ, stuck::get);
            }

            assertThat(await(io(other, IoPort.Work.READ, () -> "file"))).isEqualTo("file");
            assertThat(await(io(blocked, IoPort.Work.LOOKUP, () -> "name"))).isEqualTo("name");
            assertThat(blocked.metrics().waitingOffloads()).isGreaterThanOrEqualTo(8);
            unstick();
        }
    }

    @Test
    void offloadedWorkHasItsCallersClassLoaderAndLeavesNoneBehind() throws Exception {
        ExecutorService pool = Executors.newSingleThreadExecutor();
        Callable<ClassLoader> loader = () -> Thread.currentThread().getContextClassLoader();
        try (URLClassLoader own = new URLClassLoader(new URL[0]);
                PhaseLoop loop = PhaseLoop.start()) {
            ClassLoader pools = pool.submit(loader).get();
            CompletableFuture<ClassLoader> seen = loop.submit(() -> {
                Thread.currentThread().setContextClassLoader(own);
                return loop.offload(loader, pool);
            });

            assertThat(await(seen)).isSameAs(own);
            assertThat(pool.submit(loader).get()).isSameAs(pools);
        } finally {
            pool.shutdown();
        }
    }

    @Test
    void watchdogNamesWorkThatHasWaitedLongForAThreadOnce() {
        Engine engine = new Engine(
                PhaseLoop.builder().options(Mode.DRIVEN, new VirtualClock()),
                Thread.currentThread(),
                new ThreadState());
        PhaseLoop loop = new PhaseLoop(engine);
        List<Runnable> queued = new ArrayList<>();
        BacklogWatch watch = new BacklogWatch(engine.state, new Inbox(1), engine.offloads, Duration.ofNanos(10));
        loop.offload(() -> "soon", queued::add);
        engine.offloads.start("reading of a FIFO", queued::add, () -> "never", outcome -> {});

        try (Warnings warnings = new Warnings()) {
            watch.inspect(0);
            queued.get(0).run();
            watch.inspect(9);
            watch.inspect(18);
            assertThat(warnings.about(loop)).isEmpty();
            watch.inspect(19);
            watch.inspect(100);
            assertThat(warnings.about(loop))
                    .singleElement()
                    .asString()
                    .contains("for a pool thread: reading of a FIFO");
        }
    }

    private static CompletableFuture<String> io(PhaseLoop loop, IoPort.Work kind, Callable<String> work) {
        return loop.submit(() -> {
            Resolvers<String> done = loop.withResolvers();
            IoPort.of(loop).<String>offload(kind, "work", work, done::settle, late -> {});
            return done.promise();
        });
    }
}
