package io.phaseloop.test;

import io.phaseloop.LoopListener;
import io.phaseloop.Origin;
import io.phaseloop.Registration;
import io.phaseloop.VirtualClock.Wait;
import io.phaseloop.internal.CallSites;
import io.phaseloop.test.internal.OutsideWork;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** Names all the work of a run that the explorer does not control. Made and used on the loop's thread, unless noted. */
final class Outsiders implements LoopListener {
    private final Thread loopThread = Thread.currentThread();
    private final Choices choices;

    /** The thread whose next post is expected: that of held work, or one whose call has been named already. */
    private final AtomicReference<@Nullable Thread> expected = new AtomicReference<>();

    /** An offload, until it has come to the explorer's executor. */
    private @Nullable Origin unclaimed;

    private volatile @Nullable Origin lastSource;

    Outsiders(Choices choices) {
        this.choices = choices;
    }

    /** Until the result is closed, also hears of work that starts without the loop's knowledge. */
    Registration watch() {
        Registration libraries =
                OutsideWork.watch(work -> choices.leftToChance(Sites.describe(work, CallSites.nearest())));
        return () -> {
            libraries.close();
            claim(null);
        };
    }

    void waitBegins(Wait wait, Origin origin) {
        switch (wait) {
            case OFFLOAD -> claim(origin);
            case SOURCE -> lastSource = origin;
            case STAGE, CHANNEL -> choices.leftToChance(Sites.describe(origin));
        }
    }

    /** The latest offload has come to the explorer's executor. */
    void offloadIsHeld() {
        unclaimed = null;
    }

    private void claim(@Nullable Origin next) {
        if (unclaimed != null) {
            choices.leftToChance(Sites.describe(unclaimed));
        }
        unclaimed = next;
    }

    /** Any thread. The calling one is about to post something that needs no further name. */
    void expectPost() {
        expected.set(Thread.currentThread());
    }

    /** Any thread but the loop's. */
    void posted() {
        if (!expected.compareAndSet(Thread.currentThread(), null)) {
            Origin source = lastSource;
            choices.leftToChance(
                    "a signal from another thread" + (source == null ? "" : ", after " + Sites.describe(source)));
        }
    }

    /** Any thread. */
    @Override
    public void onSchedule(Origin origin) {
        if (Thread.currentThread() != loopThread) {
            choices.leftToChance(Sites.describe(origin) + " on another thread");
            expectPost();
        }
    }
}
