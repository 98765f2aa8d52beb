package io.phaseloop.examples;

import io.phaseloop.PerPhase;
import io.phaseloop.PhaseLoop;
import io.phaseloop.VirtualClock;
import io.phaseloop.reactor.ReactorLoop;
import io.phaseloop.rxjava.RxLoop;
import io.reactivex.rxjava3.core.Single;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import reactor.core.publisher.Mono;

/** One program, written four ways. Each schedules its callbacks in the reverse of the order in which they run. */
public final class Tour {
    private Tour() {}

    public static void main(String[] args) {
        show("Plain Java", Tour::plainJava);
        show("Reactor", Tour::reactor);
        show("RxJava", Tour::rxJava);
        show("Coroutines", CoroutineTour::coroutines);
    }

    static void plainJava(PhaseLoop loop, Consumer<String> say) {
        loop.setTimeout(() -> say.accept("timer"), 0);
        loop.setImmediate(() -> say.accept("immediate"));
        loop.queueMicrotask(() -> {
            say.accept("microtask");
            loop.nextTick(() -> say.accept("nextTick queued by the microtask"));
        });
        loop.nextTick(() -> say.accept("nextTick"));
        say.accept("sync");
    }

    private static void reactor(PhaseLoop loop, Consumer<String> say) {
        PerPhase<reactor.core.scheduler.Scheduler> on = ReactorLoop.schedulers(loop);
        Mono.just("timer").publishOn(on.timers()).subscribe(say);
        Mono.just("immediate").publishOn(on.check()).subscribe(say);
        Mono.just("microtask")
                .publishOn(on.microtask())
                .doOnNext(say)
                .map(label -> "nextTick queued by the " + label)
                .publishOn(on.nextTick())
                .subscribe(say);
        Mono.just("nextTick").publishOn(on.nextTick()).subscribe(say);
        Mono.just("sync").subscribe(say);
    }

    @SuppressWarnings("CheckReturnValue") // Each chain ends by itself.
    private static void rxJava(PhaseLoop loop, Consumer<String> say) {
        PerPhase<io.reactivex.rxjava3.core.Scheduler> on = RxLoop.schedulers(loop);
        Single.just("timer").observeOn(on.timers()).subscribe(say::accept);
        Single.just("immediate").observeOn(on.check()).subscribe(say::accept);
        Single.just("microtask")
                .observeOn(on.microtask())
                .doOnSuccess(say::accept)
                .map(label -> "nextTick queued by the " + label)
                .observeOn(on.nextTick())
                .subscribe(say::accept);
        Single.just("nextTick").observeOn(on.nextTick()).subscribe(say::accept);
        Single.just("sync").subscribe(say::accept);
    }

    private static void show(String title, BiConsumer<PhaseLoop, Consumer<String>> program) {
        System.out.println(title);
        // On virtual time, because on a real clock a timer and an immediate from main race, here as in Node.
        PhaseLoop.builder()
                .clock(new VirtualClock())
                .run(loop ->
                        program.accept(loop, label -> System.out.println("  " + label + " (" + loop.phase() + ")")));
    }
}
