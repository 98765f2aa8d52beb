package io.phaseloop.internal.timer;

import io.phaseloop.ActiveResource;
import io.phaseloop.Phase;
import io.phaseloop.TimerHandle;
import io.phaseloop.VirtualClock.Reading;
import io.phaseloop.internal.Nanos;
import io.phaseloop.internal.run.Activity;
import io.phaseloop.internal.run.Binder;
import io.phaseloop.internal.run.CallbackRunner;
import io.phaseloop.internal.run.Time;
import io.phaseloop.internal.thread.LoopState;
import io.phaseloop.internal.thread.LoopThread;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The timers phase.
 *
 * <p>As in Node, timers wait in one FIFO list per duration, and a late loop runs a whole list before the next, out of
 * deadline order. The next timer is chosen before the drain that follows the last one.
 *
 * <p>Loop thread only.
 */
public final class Timers {
    /** Far beyond any clock's range, yet safe to add to a time. */
    private static final long LONGEST_MILLIS = Long.MAX_VALUE / 2;

    private final LoopThread thread;
    private final LoopState state;
    private final Time clock;
    private final CallbackRunner runner;
    private final Binder binder;
    private final Activity activity;
    private final TimerLists lists = new TimerLists();
    private final TimerAlarm alarm = new TimerAlarm(lists);
    private final PendingTimers pending = new PendingTimers(lists);

    private long nextSerial;
    private long lastReadMillis;
    private int referencedCount;
    private @Nullable Timer running;

    /** After the cut, takes the callback of each timer that is refused. */
    private @Nullable Consumer<Runnable> refused;

    public Timers(
            LoopThread thread, LoopState state, Time clock, CallbackRunner runner, Binder binder, Activity activity) {
        this.thread = thread;
        this.state = state;
        this.clock = clock;
        this.runner = runner;
        this.binder = binder;
        this.activity = activity;
    }

    public PendingTimers pending() {
        return pending;
    }

    public boolean keepsLoopAlive() {
        return referencedCount > 0;
    }

    /** A list can outlive its timers, and so can the alarm. */
    public boolean exist() {
        for (int i = 0; i < lists.size(); i++) {
            if (lists.at(i).first != null) {
                return true;
            }
        }
        return false;
    }

    public long wakeNanos() {
        return alarm.wakeNanos();
    }

    public TimerHandle start(Runnable callback, long delayMillis, TimerKind kind) {
        Timer timer = newTimer(callback, delayMillis, kind);
        restart(timer);
        return timer;
    }

    /** Starts a timeout whose delay began earlier: on another thread, or at the last beat of a periodic task. */
    public TimerHandle startBackdated(Runnable callback, long delayMillis, TimerKind kind, long startNanos) {
        Timer timer = newTimer(callback, delayMillis, kind);
        if (admits(timer)) {
            TimerList list = prepareList(timer, startNanos, true);
            list.insertByStart(timer);
            activate(timer);
            if (timer.dueMillis() < list.expiry) {
                list.expiry = timer.dueMillis();
                lists.reorder(list);
                alarm.setNoLaterThan(list.expiry);
            }
        }
        return timer;
    }

    private Timer newTimer(Runnable callback, long delayMillis, TimerKind wanted) {
        TimerKind kind = wanted;
        if (delayMillis <= 0 && wanted != TimerKind.INTERVAL) {
            kind = TimerKind.UNDELAYED;
        } else if (wanted == TimerKind.DELAY && state.isClosing()) {
            kind = TimerKind.TIMEOUT;
        }
        return new Timer(listOf(Math.max(1, Math.min(delayMillis, LONGEST_MILLIS))), callback, kind);
    }

    void checkThread(String method) {
        thread.check(method);
    }

    void refresh(Timer timer) {
        thread.check("refresh");
        if (timer.callback != null) {
            if (!timer.active) {
                timer.callback = binder.bind("setTimeout", timer.callback);
            }
            detach(timer);
            restart(timer);
        }
    }

    private void restart(Timer timer) {
        if (admits(timer)) {
            prepareList(timer, readClock(), false).append(timer);
            activate(timer);
        }
    }

    void cancelFromAnyThread(Timer timer) {
        if (thread.inLoop()) {
            cancel(timer);
        } else if (!timer.cancelledElsewhere) {
            timer.cancelledElsewhere = true;
            thread.deliver(() -> cancel(timer));
        }
    }

    private void cancel(Timer timer) {
        timer.callback = null;
        if (!timer.active) {
            return;
        }
        detach(timer);
        deactivate(timer);
        // Node leaves an unref'd timer's list in place, where it keeps its rank among the others.
        if (timer.referenced && timer.list.first == null) {
            lists.remove(timer.list);
        }
    }

    void setReferenced(String method, Timer timer, boolean referenced) {
        thread.check(method);
        if (timer.active && timer.referenced != referenced) {
            referencedCount += referenced ? 1 : -1;
        }
        timer.referenced = referenced;
    }

    public void run() {
        if (alarm.millis() == TimerAlarm.UNSET) {
            return;
        }
        long nowNanos = clock.read(Reading.TIMERS_PHASE);
        long now = alarm.begunMillis(nowNanos);
        if (now >= alarm.millis()) {
            runDueLists(now, nowNanos);
        }
    }

    private void runDueLists(long now, long nowNanos) {
        runner.enter(Phase.TIMERS);
        alarm.set(TimerAlarm.UNSET);
        lastReadMillis = now;
        for (boolean isFirst = true; lists.size() > 0; isFirst = false) {
            TimerList list = lists.at(0);
            if (list.expiry > now) {
                alarm.set(Math.max(list.expiry, lastReadMillis + 1));
                break;
            }
            if (!isFirst) {
                runner.drain();
            }
            runDueTimers(list, now, nowNanos);
        }
        runner.drain();
    }

    private void runDueTimers(TimerList list, long now, long nowNanos) {
        for (boolean isFirst = true; list.first != null; isFirst = false) {
            Timer timer = list.first;
            // Only a timer backdated during this phase can be due by its millisecond but not by its deadline.
            if (timer.dueMillis() > now || timer.deadlineNanos() > nowNanos) {
                list.expiry = Math.max(timer.dueMillis(), now + 1);
                list.serial = nextSerial++;
                lists.reorder(list);
                return;
            }
            if (isFirst) {
                activity.recordTimerLateness(nowNanos - timer.deadlineNanos());
            } else {
                runner.drain();
            }
            fire(timer);
        }
        lists.remove(list);
    }

    private void fire(Timer timer) {
        Runnable callback = timer.callback;
        if (callback == null || timer.cancelledElsewhere) {
            cancel(timer);
            return;
        }
        timer.list.remove(timer);
        boolean repeats = timer.is(TimerKind.INTERVAL);
        long startNanos = repeats ? readClock() : 0;
        running = timer;
        runner.invoke(callback);
        running = null;
        if (repeats && timer.active) {
            detach(timer);
            prepareList(timer, startNanos, true).append(timer);
        } else if (!timer.isListed()) {
            deactivate(timer);
            releaseContext(timer);
        }
    }

    /** As in Node, a handle that outlives its timeout does not keep the context. */
    private static void releaseContext(Timer timer) {
        Runnable callback = timer.callback;
        if (callback != null && Binder.unbound(callback) != callback) {
            timer.callback = Binder.unbound(callback);
        }
    }

    /** Closing has begun, and will not wait for the schedulers' delays that end later than this. */
    public void awaitOnlyDelaysDueBy(long nanos) {
        for (Timer timer : pending.toList()) {
            if (timer.is(TimerKind.DELAY) && timer.deadlineNanos() > nanos) {
                timer.setKind(TimerKind.TIMEOUT);
                state.addDelays(-1);
            }
        }
    }

    /** Cancels every interval and every timer with a delay, now and from now on. */
    public void refuseDelays(Consumer<Runnable> dropped) {
        refused = dropped;
        for (Timer timer : active()) {
            if (!timer.is(TimerKind.UNDELAYED)) {
                drop(timer, dropped);
            }
        }
    }

    public void dropAll(Consumer<Runnable> dropped) {
        running = null;
        // In place, because this also runs when the heap is full of timers.
        while (lists.size() > 0) {
            TimerList list = lists.at(0);
            while (list.first != null) {
                drop(list.first, dropped);
            }
            lists.remove(list);
        }
    }

    private void drop(Timer timer, Consumer<Runnable> dropped) {
        Runnable callback = timer.callback;
        cancel(timer);
        if (callback != null && !timer.cancelledElsewhere) {
            dropped.accept(callback);
        }
    }

    public List<ActiveResource> describe() {
        return active().stream()
                .filter(timer -> timer.referenced)
                .map(timer -> new ActiveResource(timer.toString(), Binder.siteOf(timer.callback)))
                .toList();
    }

    /** The timers that will run again. */
    private List<Timer> active() {
        List<Timer> active = pending.toList();
        if (running != null && running.active && running.is(TimerKind.INTERVAL) && !running.isListed()) {
            active.add(0, running);
        }
        return active;
    }

    private boolean admits(Timer timer) {
        if (refused != null && !timer.is(TimerKind.UNDELAYED)) {
            drop(timer, refused);
            return false;
        }
        return true;
    }

    /** Only once the timer is in its list: a stack overflow on the way there must not leave it counted for ever. */
    private void activate(Timer timer) {
        if (!timer.active) {
            timer.active = true;
            count(timer, 1);
        }
    }

    private void deactivate(Timer timer) {
        if (timer.active) {
            timer.active = false;
            count(timer, -1);
        }
    }

    private void count(Timer timer, int change) {
        if (timer.referenced) {
            referencedCount += change;
        }
        if (timer.is(TimerKind.DELAY)) {
            state.addDelays(change);
        }
    }

    /** The list of that duration, or else a new one that takes its place among the others with its first timer. */
    private TimerList listOf(long duration) {
        TimerList list = lists.find(duration);
        return list != null ? list : new TimerList(this, duration);
    }

    /** Takes the timer out of its list. One that was out already may have outlived that list. */
    private void detach(Timer timer) {
        if (timer.isListed()) {
            timer.list.remove(timer);
        } else {
            timer.list = listOf(timer.list.duration);
        }
    }

    private TimerList prepareList(Timer timer, long startNanos, boolean backdated) {
        timer.startNanos = startNanos;
        long due = timer.dueMillis();
        alarm.timerStarted(timer, due);
        clock.timerSet(timer.deadlineNanos(), backdated);
        TimerList list = timer.list;
        if (list.heapIndex < 0) {
            list.expiry = due;
            list.serial = nextSerial++;
            lists.add(list);
            alarm.setNoLaterThan(due);
        }
        return list;
    }

    private long readClock() {
        long nanos = clock.read(Reading.TIMER_START);
        lastReadMillis = Nanos.floorMillis(nanos);
        return nanos;
    }
}
