package io.phaseloop.weaver.random;

import io.phaseloop.PhaseLoop;
import io.phaseloop.Promise;
import io.phaseloop.VirtualClock;
import io.phaseloop.async.AsyncIterator;
import io.phaseloop.async.Next;
import io.phaseloop.events.Event;
import io.phaseloop.events.EventEmitter;
import java.util.ArrayList;
import java.util.List;

/** What each random program can call, as in {@code script.js}. Each entry of a trace carries a count of microtasks. */
public final class Script {
    private static final Event<Integer> VALUE = Event.named("value");

    public static int[] cells;
    public static long shared;

    private static List<String> trace;
    private static int ticks;
    private static int ticksLeft;

    private Script() {}

    static synchronized String traceOf(Runnable main) {
        trace = new ArrayList<>();
        ticks = 0;
        ticksLeft = 0;
        cells = new int[] {1, 2, 3};
        shared = 0;
        PhaseLoop.builder()
                .clock(new VirtualClock())
                .onUnhandledRejection((failure, promise) -> log("unhandled!" + describe(failure)))
                .run(loop -> loop.setImmediate(main));
        return String.join(" ", trace);
    }

    private static void tick() {
        ticks++;
        if (--ticksLeft > 0) {
            PhaseLoop.current().queueMicrotask(Script::tick);
        }
    }

    public static void log(String entry) {
        trace.add(entry + "@" + ticks);
        if (ticksLeft == 0) {
            PhaseLoop.current().queueMicrotask(Script::tick);
        }
        ticksLeft = 12;
    }

    public static String describe(Throwable failure) {
        return failure instanceof Boom ? failure.getMessage() : failure.toString();
    }

    public static Boom boom(int id) {
        return new Boom("boom" + id);
    }

    public static int note(int id, int value) {
        log(id + "=" + value);
        return value;
    }

    public static int small(double value) {
        return (int) ((long) value % 1000);
    }

    public static int mix(int a, long b, double c, String d, Box e) {
        return small(a + 3 * small((double) b) + 5 * small(2 * c) + 7 * d.length() + (e == null ? 11 : e.value));
    }

    public static int cell(int index) {
        return Math.abs(index) % cells.length;
    }

    public static <T> Promise<T> now(T value) {
        return Promise.resolve(value);
    }

    public static <T> Promise<T> soon(T value) {
        return Promise.resolve().thenRun(() -> {}).then(nothing -> value);
    }

    public static <T> Promise<T> afterTick(T value) {
        return new Promise<>((resolve, reject) -> PhaseLoop.current().nextTick(() -> resolve.accept(value)));
    }

    public static <T> Promise<T> afterImmediate(T value) {
        return new Promise<>((resolve, reject) -> PhaseLoop.current().setImmediate(() -> resolve.accept(value)));
    }

    public static Promise<Integer> failing(int id, int value) {
        return value % 3 == 0 ? Promise.reject(boom(id)) : now(value);
    }

    public static Promise<Integer> failingSoon(int id, int value) {
        return soon(value).then(same -> {
            if (value % 2 == 0) {
                throw boom(id);
            }
            return value;
        });
    }

    public static void watch(int id, Promise<Integer> promise) {
        promise.thenAccept(value -> log(id + ":" + value), failure -> log(id + "!" + describe(failure)));
    }

    public static void watchNext(int id, Promise<Next<Integer>> promise) {
        promise.thenAccept(
                next -> log(id + ":" + (next.done() ? "end" : next.value())),
                failure -> log(id + "!" + describe(failure)));
    }

    public static AsyncIterator<Integer> counter(int id, int count, boolean closeFails) {
        return new AsyncIterator<>() {
            private int given;

            @Override
            public Promise<Next<Integer>> next() {
                log("next" + id);
                return given < count ? now(Next.of(given++)) : soon(Next.end());
            }

            @Override
            public Promise<Next<Integer>> close() {
                log("return" + id);
                return closeFails ? Promise.reject(boom(id)) : afterTick(Next.end());
            }
        };
    }

    public static AsyncIterator<Integer> emitted(int id, boolean fails) {
        EventEmitter emitter = new EventEmitter();
        AsyncIterator<Integer> values = emitter.on(VALUE);
        emitter.emit(VALUE, 1);
        emitter.loop().setImmediate(() -> {
            emitter.emit(VALUE, 2);
            emitter.emit(VALUE, 3);
            log("listeners" + emitter.listenerCount(VALUE));
            if (fails && emitter.listenerCount(Event.ERROR) > 0) {
                emitter.emit(Event.ERROR, boom(id));
            }
            emitter.emit(Event.CLOSE);
        });
        return values;
    }

    public static final class Boom extends RuntimeException {
        private static final long serialVersionUID = 1;

        public Boom(String message) {
            super(message, null, true, false);
        }
    }

    public static final class Box {
        public final int value;

        public Box(int a, long b, Box c) {
            value = small(a + 2 * small((double) b) + (c == null ? 0 : c.value));
            log("box" + value);
        }
    }

    public static final class Resource implements AutoCloseable {
        private final int id;
        private final boolean fails;

        public Resource(int id, boolean fails) {
            this.id = id;
            this.fails = fails;
            log("open" + id);
        }

        @Override
        public void close() {
            log("close" + id);
            if (fails) {
                throw boom(id);
            }
        }
    }
}
