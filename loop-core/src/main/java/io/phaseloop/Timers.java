package io.phaseloop;

import io.phaseloop.VirtualClock.Reading;
import io.phaseloop.internal.Nanos;
import java.util.ArrayList;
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
final class Timers {
    /** Far beyond any clock's range, yet safe to add to a time. */
    private static final long LONGEST_MILLIS = Long.MAX_VALUE / 2;

    final Engine engine;
    private final LoopClock clock;
    private final CallbackRunner runner;
    private final TimerLists lists = new TimerLists();
    private final TimerAlarm alarm = new TimerAlarm(lists);

    private long nextSerial;
    private long lastReadMillis;
    private int referencedCount;
    private @Nullable TimerHandle running;
    private boolean refusesDelays;

    Timers(Engine engine, LoopClock clock, CallbackRunner runner) {
        this.engine = engine;
        this.clock = clock;
        this.runner = runner;
    }

    boolean keepsLoopAlive() {
        return referencedCount > 0;
    }

    long wakeNanos() {
        return alarm.wakeNanos();
    }

    TimerHandle start(Runnable callback, long delayMillis, boolean repeats) {
        TimerHandle timer = newTimer(callback, delayMillis, repeats);
        restart(timer);
        return timer;
    }

    /** Starts a timeout whose delay began earlier: on another thread, or at the last beat of a periodic task. */
    TimerHandle startBackdated(Runnable callback, long delayMillis, long startNanos) {
        TimerHandle timer = newTimer(callback, delayMillis, false);
        if (admits(timer)) {
            TimerList list = prepareList(timer, startNanos);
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

    private TimerHandle newTimer(Runnable callback, long delayMillis, boolean repeats) {
        long duration = Math.max(1, Math.min(delayMillis, LONGEST_MILLIS));
        return new TimerHandle(listOf(duration), callback, repeats, delayMillis <= 0 && !repeats);
    }

    void refresh(TimerHandle timer) {
        if (timer.callback != null) {
            detach(timer);
            restart(timer);
        }
    }

    private void restart(TimerHandle timer) {
        if (admits(timer)) {
            prepareList(timer, readClock()).append(timer);
            activate(timer);
        }
    }

    void cancel(TimerHandle timer) {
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

    void setReferenced(TimerHandle timer, boolean referenced) {
        if (timer.active && timer.referenced != referenced) {
            referencedCount += referenced ? 1 : -1;
        }
        timer.referenced = referenced;
    }

    void run() {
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
            TimerHandle timer = list.first;
            // Only a timer backdated during this phase can be due by its millisecond but not by its deadline.
            if (timer.dueMillis() > now || timer.deadlineNanos() > nowNanos) {
                list.expiry = Math.max(timer.dueMillis(), now + 1);
                list.serial = nextSerial++;
                lists.reorder(list);
                return;
            }
            if (isFirst) {
                engine.metrics.recordTimerLateness(nowNanos - timer.deadlineNanos());
            } else {
                runner.drain();
            }
            fire(timer);
        }
        lists.remove(list);
    }

    private void fire(TimerHandle timer) {
        Runnable callback = timer.callback;
        if (callback == null) {
            return;
        }
        timer.list.remove(timer);
        long startNanos = timer.repeats ? readClock() : 0;
        running = timer;
        runner.invoke(callback);
        running = null;
        if (timer.repeats && timer.active) {
            detach(timer);
            prepareList(timer, startNanos).append(timer);
        } else if (!timer.isListed()) {
            deactivate(timer);
        }
    }

    /** Cancels every interval and every timer with a delay, now and from now on. */
    void refuseDelays(Consumer<Runnable> dropped) {
        refusesDelays = true;
        for (TimerHandle timer : active()) {
            if (!timer.undelayed) {
                drop(timer, dropped);
            }
        }
    }

    void dropAll(Consumer<Runnable> dropped) {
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

    private void drop(TimerHandle timer, Consumer<Runnable> dropped) {
        Runnable callback = timer.callback;
        cancel(timer);
        if (callback != null) {
            dropped.accept(callback);
        }
    }

    /** The timers that will run again. */
    List<TimerHandle> active() {
        List<TimerHandle> active = new ArrayList<>();
        if (running != null && running.active && running.repeats && !running.isListed()) {
            active.add(running);
        }
        for (int i = 0; i < lists.size(); i++) {
            for (TimerHandle timer = lists.at(i).first; timer != null; timer = timer.next) {
                active.add(timer);
            }
        }
        return active;
    }

    private boolean admits(TimerHandle timer) {
        if (refusesDelays && !timer.undelayed) {
            drop(timer, engine.lifecycle::dropDelayed);
            return false;
        }
        return true;
    }

    /** Only once the timer is in its list: a stack overflow on the way there must not leave it counted for ever. */
    private void activate(TimerHandle timer) {
        if (!timer.active && timer.referenced) {
            referencedCount++;
        }
        timer.active = true;
    }

    private void deactivate(TimerHandle timer) {
        if (timer.active && timer.referenced) {
            referencedCount--;
        }
        timer.active = false;
    }

    /** The list of that duration, or else a new one that takes its place among the others with its first timer. */
    private TimerList listOf(long duration) {
        TimerList list = lists.find(duration);
        return list != null ? list : new TimerList(this, duration);
    }

    /** Takes the timer out of its list. One that was out already may have outlived that list. */
    private void detach(TimerHandle timer) {
        if (timer.isListed()) {
            timer.list.remove(timer);
        } else {
            timer.list = listOf(timer.list.duration);
        }
    }

    private TimerList prepareList(TimerHandle timer, long startNanos) {
        timer.startNanos = startNanos;
        long due = timer.dueMillis();
        alarm.timerStarted(timer, due);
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
