package io.phaseloop.internal.bridge;

import io.phaseloop.internal.Daemons;
import io.phaseloop.spi.IoPort;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * The threads for one loop's blocking work. Users' work shares a pool with all loops, as in Node. Files and lookups
 * each have a pool of the loop's own, so that neither that work nor another loop's stuck file can hold them up.
 */
public final class Pools {
    private static final int THREADS = Math.max(4, Runtime.getRuntime().availableProcessors());
    private static final long IDLE_SECONDS = 5;
    private static final AtomicInteger threadCount = new AtomicInteger();

    private final @Nullable Executor configured;

    // Made on first use. Guarded by the lock.
    private @Nullable ExecutorService files;
    private @Nullable ExecutorService lookups;

    /** An executor that the user has chosen takes all three kinds. */
    public Pools(@Nullable Executor configured) {
        this.configured = configured;
    }

    Executor forUsers() {
        return configured != null ? configured : Shared.INSTANCE;
    }

    synchronized Executor forIo(IoPort.Work kind) {
        if (configured != null) {
            return configured;
        }
        if (kind == IoPort.Work.LOOKUP) {
            lookups = lookups != null ? lookups : newPool("lookup");
            return lookups;
        }
        files = files != null ? files : newPool("file");
        return files;
    }

    /** Lets the loop's own threads end, once they have done what is queued. */
    synchronized void close() {
        if (files != null) {
            files.shutdown();
        }
        if (lookups != null) {
            lookups.shutdown();
        }
    }

    private static ExecutorService newPool(String purpose) {
        ThreadPoolExecutor pool = new ThreadPoolExecutor(
                THREADS,
                THREADS,
                IDLE_SECONDS,
                TimeUnit.SECONDS,
                new LinkedBlockingQueue<>(),
                work -> Daemons.newThread("phaseloop-" + purpose + "-" + threadCount.incrementAndGet(), work));
        pool.allowCoreThreadTimeOut(true);
        return pool;
    }

    private static final class Shared {
        private static final Executor INSTANCE = newPool("offload");
    }
}
