package io.phaseloop.benchmarks;

import static io.phaseloop.benchmarks.Countdown.MILLION;

import io.phaseloop.events.Event;
import io.phaseloop.events.EventEmitter;
import java.util.List;
import java.util.function.Consumer;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OperationsPerInvocation;

/** The whole life of a short-lived emitter, such as a request's. */
public class Emitters extends OnContender {
    private static final Event<String> TEXT = Event.named("text");

    int sum;

    private final List<Consumer<String>> listeners =
            List.of(v -> sum += 1, v -> sum ^= 2, v -> sum -= 3, v -> sum |= 4);

    /** Each emitter is kept for a while, so that the compiler cannot leave it out. */
    private final EventEmitter[] kept = new EventEmitter[1024];

    @Benchmark
    @OperationsPerInvocation(MILLION)
    public void once() {
        Contender.runOn(loop, done -> {
            for (int i = 0; i < MILLION; i++) {
                EventEmitter emitter = new EventEmitter();
                kept[i & 1023] = emitter;
                emitter.once(TEXT, listeners.get(i & 3));
                emitter.emit(TEXT, "value");
            }
            done.run();
        });
    }
}
