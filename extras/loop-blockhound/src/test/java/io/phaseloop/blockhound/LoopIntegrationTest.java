package io.phaseloop.blockhound;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.phaseloop.LoopBuilder;
import io.phaseloop.LoopDriver;
import io.phaseloop.PhaseLoop;
import io.phaseloop.Promise;
import io.phaseloop.fs.LoopFiles;
import io.phaseloop.netty.NettyLoop;
import java.lang.reflect.Method;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import reactor.blockhound.BlockHound;
import reactor.blockhound.BlockingOperationError;

class LoopIntegrationTest {
    private static PhaseLoop older;

    @BeforeAll
    static void install() {
        older = PhaseLoop.start();
        older.submit(() -> older.immediate()).join();
        BlockHound.install();
    }

    @AfterAll
    static void closeOlder() {
        older.close();
    }

    @Test
    void blockingInACallbackIsFoundAndTheThreadMayBlockAfterwards() {
        block();
        assertThatThrownBy(() -> PhaseLoop.run(loop -> loop.setTimeout(LoopIntegrationTest::block, 1)))
                .isInstanceOf(BlockingOperationError.class);
        block();
    }

    @Test
    void startedLoopMayIdleSpinAndOffloadButItsCallbacksMayNotBlock() {
        for (LoopBuilder builder : List.of(
                PhaseLoop.builder(),
                PhaseLoop.builder().threadFactory(NettyLoop.threadFactory()),
                PhaseLoop.builder().spinBeforeParking(Duration.ofNanos(100_000)))) {
            PhaseLoop loop = builder.start();
            try (loop) {
                assertOnlyCallbacksAreWatched(loop);
            }
            assertThat(loop.terminated().toCompletableFuture()).isCompleted();
        }
    }

    @Test
    void loopThatIsOlderThanTheInstallIsWatchedToo() {
        assertOnlyCallbacksAreWatched(older);
    }

    @Test
    void drivenLoopMayWaitForOffloadsAndItsTestMayBlockBetweenAdvances() {
        try (LoopDriver driver = PhaseLoop.builder().driver()) {
            block();
            assertThat(driver.await(driver.loop().offload(LoopIntegrationTest::block)))
                    .isEqualTo("blocked");
        }
    }

    @Test
    void loopsOwnFileWorkIsNotBlocking(@TempDir Path folder) throws Exception {
        Path file = folder.resolve("written");
        PhaseLoop.run(loop -> LoopFiles.writeFile(loop, file, new byte[] {7}));
        assertThat(Files.readAllBytes(file)).containsExactly(7);
    }

    @Test
    void everyMethodThatMayBlockExists() throws ClassNotFoundException {
        for (var allowed : LoopIntegration.MAY_BLOCK.entrySet()) {
            assertThat(Class.forName(allowed.getKey()).getDeclaredMethods())
                    .extracting(Method::getName)
                    .containsAll(allowed.getValue());
        }
    }

    private static void assertOnlyCallbacksAreWatched(PhaseLoop loop) {
        assertThat(loop.submit(() -> loop.sleep(5)
                                .thenCompose(slept -> Promise.all(IntStream.range(0, 200)
                                        .mapToObj(i -> loop.offload(LoopIntegrationTest::block))
                                        .toList())))
                        .join())
                .hasSize(200);
        assertThatThrownBy(() -> loop.submit(() -> loop.immediate().then(reached -> block()))
                        .join())
                .hasCauseInstanceOf(BlockingOperationError.class);
    }

    private static String block() {
        LockSupport.parkNanos(1);
        return "blocked";
    }
}
