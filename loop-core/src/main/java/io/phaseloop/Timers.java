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
        TimerHandle timer = new TimerHandle(this, callback, delayMillis, repeats);
        refresh(timer);
        return timer;
    }

    /** Starts a timeout whose delay began earlier: on another thread, or at the last beat of a periodic task. */
    TimerHandle startBackdated(Runnable callback, long delayMillis, long startNanos) {
        TimerHandle timer = new TimerHandle(this, callback, delayMillis, false);
        if (admits(timer)) {
            TimerList list = listFor(timer, startNanos);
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

    void refresh(TimerHandle timer) {
        if (timer.callback != null && admits(timer)) {
            append(timer, readClock());
            activate(timer);
        }
    }

    void cancel(TimerHandle timer) {
        timer.callback = null;
        if (!timer.active) {
            return;
        }
        TimerList list = timer.list != null ? timer.list : lists.find(timer.duration);
        unlink(timer);
        deactivate(timer);
        // Node leaves an unref'd timer's list in place, where it keeps its rank among the others.
        if (timer.referenced && list != null && list.first == null) {
            lists.remove(list);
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
        unlink(timer);
        long startNanos = timer.repeats ? readClock() : 0;
        running = timer;
        runner.invoke(callback);
        running = null;
        if (timer.repeats && timer.active) {
            append(timer, startNanos);
        } else if (timer.list == null) {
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
        if (running != null && running.active && running.repeats && running.list == null) {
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

    private void append(TimerHandle timer, long startNanos) {
        unlink(timer);
        listFor(timer, startNanos).append(timer);
    }

    private TimerList listFor(TimerHandle timer, long startNanos) {
        timer.startNanos = startNanos;
        long due = timer.dueMillis();
        alarm.timerStarted(timer, due);
        TimerList list = lists.find(timer.duration);
        if (list == null) {
            list = new TimerList(timer.duration, due, nextSerial++);
            lists.add(list);
            alarm.setNoLaterThan(due);
        }
        return list;
    }

    private static void unlink(TimerHandle timer) {
        if (timer.list != null) {
            timer.list.remove(timer);
        }
    }

    private long readClock() {
        long nanos = clock.read(Reading.TIMER_START);
        lastReadMillis = Nanos.floorMillis(nanos);
        return nanos;
    }
}
