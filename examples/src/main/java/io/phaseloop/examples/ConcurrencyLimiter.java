package io.phaseloop.examples;

import static io.phaseloop.Async.async;
import static io.phaseloop.Async.await;

import io.phaseloop.PhaseLoop;
import io.phaseloop.Promise;
import io.phaseloop.Resolvers;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.Callable;

/**
 * Lets only so many asynchronous tasks run at once. The rest start in the order in which they came.
 *
 * <p>The queue holds promises to open, not tasks to call. So each task starts in a microtask, with the {@code
 * AsyncLocal} values of whoever submitted it rather than those of the task that made room. Loop thread only.
 */
public final class ConcurrencyLimiter {
    private final int concurrency;
    private final Queue<Resolvers<Boolean>> waiting = new ArrayDeque<>();
    private int active;

    /** A limiter with this many places. */
    public ConcurrencyLimiter(int concurrency) {
        if (concurrency < 1) {
            throw new IllegalArgumentException("The concurrency was " + concurrency + ". Pass at least 1.");
        }
        this.concurrency = concurrency;
    }

    /** Calls the task when there is room, and gives its outcome. Success or failure frees its place. */
    public <T> Promise<T> run(Callable<Promise<T>> task) {
        Objects.requireNonNull(task, "task");
        return async(() -> {
            Resolvers<Boolean> gate = Promise.withResolvers();
            waiting.add(gate);
            admit();
            await(gate.promise());
            try {
                return await(task.call());
            } finally {
                active--;
                admit();
            }
        });
    }

    /** How many tasks hold a place. */
    public int activeCount() {
        return active;
    }

    /** How many tasks wait for one. */
    public int pendingCount() {
        return waiting.size();
    }

    private void admit() {
        if (active < concurrency && !waiting.isEmpty()) {
            active++;
            waiting.remove().resolve(true);
        }
    }

    /** Makes four slow calls, two at a time. */
    public static void main(String[] args) {
        PhaseLoop.run(loop -> {
            ConcurrencyLimiter limiter = new ConcurrencyLimiter(2);
            List<Promise<String>> pages = List.of("a", "b", "c", "d").stream()
                    .map(page -> limiter.run(() -> async(() -> {
                        System.out.println("start " + page);
                        await(loop.sleep(10));
                        System.out.println("end " + page);
                        return page + ".html";
                    })))
                    .toList();
            Promise.all(pages).thenAccept(System.out::println);
        });
    }
}
