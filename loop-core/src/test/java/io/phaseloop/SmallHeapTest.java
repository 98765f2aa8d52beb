package io.phaseloop;

import static io.phaseloop.support.Waits.failureOf;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.phaseloop.support.ChildJvm;
import io.phaseloop.support.Gate;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A loop with default settings in a heap of 32 MiB. */
@Tag("thorough")
class SmallHeapTest {
    enum Trouble {
        INBOX_FLOODED_BY_EXECUTE,
        INBOX_FLOODED_BY_SUBMIT,
        HEAP_FULL_OF_TIMERS,
        HEAP_FULL_OF_NEXT_TICKS,
        HEAP_FULL_OF_THE_USERS_DATA
    }

    private static Object[] leak;

    @ParameterizedTest
    @EnumSource
    void everyoneHearsWhatHappened(Trouble trouble) throws Exception {
        assertThat(ChildJvm.run(List.of("-Xmx32m", "-XX:+UseG1GC"), SmallHeapTest.class, trouble))
                .contains("all were told");
    }

    public static void main(String[] args) {
        switch (Trouble.valueOf(args[0])) {
            case INBOX_FLOODED_BY_EXECUTE ->
                flood((loop, task) -> loop.schedulers().check().execute(task));
            case INBOX_FLOODED_BY_SUBMIT ->
                flood((loop, task) -> {
                    var unused = loop.submit(() -> Promise.resolve().thenRun(task::run));
                });
            case HEAP_FULL_OF_TIMERS -> exhaust(loop -> loop.setTimeout(() -> {}, 60_000));
            case HEAP_FULL_OF_NEXT_TICKS -> exhaust(loop -> loop.nextTick(new StringBuilder()::trimToSize));
            case HEAP_FULL_OF_THE_USERS_DATA -> exhaust(loop -> leak = new Object[] {leak});
        }
        System.out.println("all were told");
    }

    private static void flood(BiConsumer<PhaseLoop, Runnable> submit) {
        AtomicInteger accepted = new AtomicInteger();
        AtomicInteger runs = new AtomicInteger();
        try (PhaseLoop loop = PhaseLoop.start();
                Gate gate = Gate.hold(loop)) {
            assertThatThrownBy(() -> {
                        while (true) {
                            byte[] captured = new byte[64];
                            submit.accept(loop, () -> runs.addAndGet(1 + captured[0]));
                            accepted.incrementAndGet();
                        }
                    })
                    .isInstanceOf(RejectedExecutionException.class)
                    .hasMessageContaining("is full");
            gate.open();
        }
        assertThat(runs.get()).isEqualTo(accepted.get()).isGreaterThan(50_000);
    }

    private static void exhaust(Consumer<PhaseLoop> allocate) {
        PhaseLoop loop = PhaseLoop.start();
        CompletableFuture<Void> waiter = loop.submit(() -> loop.sleep(600_000));
        CompletableFuture<Void> terminated = loop.terminated().toCompletableFuture();
        Thread thread = loop.realm.thread.thread();
        loop.execute(() -> {
            while (true) {
                allocate.accept(loop);
            }
        });
        // This thread must not need memory meanwhile.
        try {
            thread.join();
        } catch (InterruptedException e) {
            throw new AssertionError(e);
        }
        leak = null;

        assertThat(List.of(waiter, terminated)).allMatch(CompletableFuture::isDone);
        assertThat(failureOf(waiter)).hasCauseInstanceOf(OutOfMemoryError.class);
        assertThat(failureOf(terminated)).isInstanceOf(OutOfMemoryError.class);
        loop.close();
    }
}
