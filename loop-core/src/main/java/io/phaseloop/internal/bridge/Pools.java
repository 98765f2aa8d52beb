package io.phaseloop.internal.bridge;

import io.phaseloop.internal.Daemons;
import io.phaseloop.spi.IoPort;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * The threads for one loop's blocking work. Users' work shares a pool with all loops, as in Node. Files and lookups
 * each have threads of the loop's own, so that neither that work nor another loop's stuck file can hold them up.
 */
public final class Pools {
    private static final int THREADS = Math.max(4, Runtime.getRuntime().availableProcessors());
    private static final long IDLE_SECONDS = 5;
    private static final AtomicInteger threadCount = new AtomicInteger();

    private static final Executor USERS = newPool("offload", THREADS, THREADS, new LinkedBlockingQueue<>());

    /** Idle threads pass from loop to loop, since starting one takes longer than reading a small file. */
    private static final Executor FILES = newPool("file", 0, Integer.MAX_VALUE, new SynchronousQueue<>());

    private static final Executor LOOKUPS = newPool("lookup", 0, Integer.MAX_VALUE, new SynchronousQueue<>());

    private final Executor users;
    private final Executor files;
    private final Executor lookups;

    /** An executor that the user has chosen takes all three kinds. */
    public Pools(@Nullable Executor configured) {
        this.users = configured != null ? configured : USERS;
        this.files = configured != null ? configured : new PoolShare(FILES, THREADS);
        this.lookups = configured != null ? configured : new PoolShare(LOOKUPS, THREADS);
    }

    Executor forUsers() {
        return users;
    }

    Executor forIo(IoPort.Work kind) {
        return kind == IoPort.Work.LOOKUP ? lookups : files;
    }

    private static Executor newPool(String purpose, int coreThreads, int mostThreads, BlockingQueue<Runnable> queue) {
        ThreadPoolExecutor pool = new ThreadPoolExecutor(
                coreThreads,
                mostThreads,
                IDLE_SECONDS,
                TimeUnit.SECONDS,
                queue,
                work -> Daemons.newThread("phaseloop-" + purpose + "-" + threadCount.incrementAndGet(), work));
        pool.allowCoreThreadTimeOut(true);
        return pool;
    }
}
