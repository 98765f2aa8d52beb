package io.phaseloop.outside;

import io.phaseloop.PhaseLoop;
import io.phaseloop.Promise;
import java.util.concurrent.Semaphore;

/** A user's methods that hold up a loop, for warnings to name. */
public final class Offenders {
    private Offenders() {}

    public static void tickForever(PhaseLoop loop) {
        loop.nextTick(() -> tickForever(loop));
    }

    public static void queueMicrotasksForever(PhaseLoop loop) {
        loop.queueMicrotask(() -> queueMicrotasksForever(loop));
    }

    public static void alternateForever(PhaseLoop loop) {
        loop.nextTick(() -> loop.queueMicrotask(() -> alternateForever(loop)));
    }

    /** Most of its microtasks are scheduled by the promises themselves, with no frame of this class on the stack. */
    public static void resolveForever() {
        Promise.resolve(1)
                .thenCompose(Promise::resolve)
                .thenCompose(Promise::resolve)
                .andFinally(Offenders::resolveForever);
    }

    public static void executeForever(PhaseLoop loop) {
        loop.schedulers().nextTick().execute(() -> executeForever(loop));
    }

    public static void yieldForever(PhaseLoop loop) {
        loop.setImmediate(() -> yieldForever(loop));
    }

    public static void blockUntilReleased(Semaphore entered, Semaphore release) {
        entered.release();
        release.acquireUninterruptibly();
    }
}
