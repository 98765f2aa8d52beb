package io.phaseloop.reactor;

import static io.phaseloop.reactor.ReactorLoop.emitOn;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.micrometer.context.ContextRegistry;
import io.phaseloop.AbortController;
import io.phaseloop.AbortException;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import reactor.core.Disposable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Hooks;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Operators;
import reactor.core.scheduler.Schedulers;
import reactor.test.publisher.TestPublisher;
import reactor.test.subscriber.TestSubscriber;
import reactor.util.context.Context;

class EmitOnTest extends OnDrivenLoop {
    private static final ThreadLocal<String> USER = new ThreadLocal<>();

    enum Hook {
        NONE,
        ON_EACH_OPERATOR,
        CONTEXT_PROPAGATION,
        BOTH;

        void turnOn() {
            if (this == ON_EACH_OPERATOR || this == BOTH) {
                Hooks.onEachOperator("test", Operators.lift((operator, subscriber) -> subscriber));
            }
            if (this == CONTEXT_PROPAGATION || this == BOTH) {
                ContextRegistry.getInstance().registerThreadLocalAccessor("user", USER);
                Hooks.enableAutomaticContextPropagation();
            }
        }
    }

    @AfterEach
    void turnHooksOff() {
        Hooks.resetOnEachOperator("test");
        Hooks.disableAutomaticContextPropagation();
        ContextRegistry.getInstance().removeThreadLocalAccessor("user");
    }

    @ParameterizedTest
    @EnumSource
    void monoRunsItsSourceInPlaceAndHasACallbackPerSignal(Hook hook) {
        hook.turnOn();
        Mono.fromCallable(() -> "called " + loop.phase())
                .transform(emitOn(on.check()))
                .flux()
                .doOnNext(value -> loop.nextTick(() -> note("tick")))
                .subscribe(this::note, null, () -> note("complete"));
        Mono.empty().transform(emitOn(on.microtask())).subscribe(null, null, () -> note("empty"));
        Mono.error(new Exception()).transform(emitOn(on.timers())).subscribe(null, failure -> note("error"));
        driver.runUntilIdle();
        assertThat(log).startsWith("empty MICROTASK", "called MAIN CHECK").endsWith("error TIMERS");
        // Context propagation puts an operator of Reactor's behind ours, which completes as soon as it has the value.
        assertThat(log.subList(2, 4))
                .isEqualTo(
                        Hooks.isAutomaticContextPropagationEnabled()
                                ? List.of("complete CHECK", "tick NEXT_TICK")
                                : List.of("tick NEXT_TICK", "complete CHECK"));
    }

    @ParameterizedTest
    @EnumSource
    void nothingFusesAcrossIt(Hook hook) {
        hook.turnOn();
        Flux.fromStream(Stream.of(1, 2).map(value -> value + " " + loop.phase()))
                .transform(emitOn(on.check()))
                .map(value -> value + " " + loop.phase())
                .publishOn(on.timers())
                .subscribe(this::note);
        driver.runUntilIdle();
        assertThat(log).containsExactly("1 MAIN CHECK TIMERS", "2 MAIN CHECK TIMERS");
    }

    @ParameterizedTest
    @EnumSource
    void contextPassesThrough(Hook hook) {
        hook.turnOn();
        Flux.deferContextual(context -> Flux.just(context.<String>get("user")))
                .transform(emitOn(on.check()))
                .contextWrite(Context.of("user", "ada"))
                .subscribe(this::note);
        driver.runUntilIdle();
        assertThat(log).containsExactly("ada CHECK");
    }

    @ParameterizedTest
    @EnumSource(names = {"CONTEXT_PROPAGATION", "BOTH"})
    void threadLocalsFollowTheContextAcrossEveryKindOfHop(Hook hook) {
        hook.turnOn();
        for (Flux<Integer> hop : List.of(
                Flux.just(1).transform(emitOn(on.check())),
                Flux.just(1).hide().publishOn(on.check()),
                ReactorLoop.<Integer>fromPromise(loop, () -> loop.sleep(1).then(slept -> 1))
                        .flux())) {
            hop.doOnNext(value -> log.add(USER.get()))
                    .contextWrite(Context.of("user", "ada"))
                    .subscribe();
        }
        loop.setTimeout(() -> log.add(USER.get()), 5);
        driver.runUntilIdle();
        assertThat(log).containsExactly("ada", "ada", "ada", null);
    }

    @ParameterizedTest
    @EnumSource
    void cancellingDiscardsWhatIsQueued(Hook hook) {
        hook.turnOn();
        Disposable subscription = Flux.just("1", "2")
                .hide()
                .transform(emitOn(on.check()))
                .doOnDiscard(String.class, value -> log.add("discarded " + value))
                .subscribe(this::note);
        subscription.dispose();
        driver.runUntilIdle();
        assertThat(log).containsExactly("discarded 1", "discarded 2");
    }

    @Test
    void errorAfterTheEndIsDroppedToTheHook() {
        TestPublisher<String> source = TestPublisher.createNoncompliant(TestPublisher.Violation.CLEANUP_ON_TERMINATE);
        source.flux().transform(emitOn(on.check())).subscribe();
        Hooks.onErrorDropped(failure -> log.add(failure.getMessage()));
        try {
            source.complete().error(new Exception("late"));
        } finally {
            Hooks.resetOnErrorDropped();
        }
        assertThat(log).containsExactly("late");
    }

    @Test
    void abortedMonoGivesNoValue() {
        AbortController controller = new AbortController(loop);
        Mono.just(1)
                .transform(emitOn(on.check()))
                .transform(ReactorLoop.abortOn(controller.signal()))
                .subscribe(this::note, failure -> note(failure instanceof AbortException));
        loop.nextTick(controller::abort);
        driver.runUntilIdle();
        assertThat(log).containsExactly("true NEXT_TICK");
    }

    @Test
    void schedulerOfNoLoopIsRefused() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> emitOn(Schedulers.immediate()))
                .withMessageContaining("ReactorLoop.schedulers()");
    }

    enum Interruption {
        LOOP_ABORTS,
        SIGNAL_ABORTS,
        SCHEDULER_IS_DISPOSED
    }

    @ParameterizedTest
    @EnumSource
    void monoThatHasGivenItsValueCompletes(Interruption interruption) {
        AbortController controller = new AbortController(loop);
        TestPublisher<Integer> source = TestPublisher.create();
        Mono<Integer> mono = Mono.fromDirect(source)
                .transform(emitOn(on.check()))
                .transform(ReactorLoop.abortOn(controller.signal()));
        TestSubscriber<Integer> seen = mono.subscribeWith(TestSubscriber.create());
        source.next(1);
        driver.runUntilIdle();
        switch (interruption) {
            case LOOP_ABORTS -> {
                loop.nextTick(() -> {
                    throw new IllegalStateException("unrelated");
                });
                assertThatThrownBy(driver::runUntilIdle).hasMessage("unrelated");
            }
            case SIGNAL_ABORTS -> controller.abort();
            case SCHEDULER_IS_DISPOSED -> {
                on.check().dispose();
                source.complete();
                driver.runUntilIdle();
            }
        }
        assertThat(seen.getReceivedOnNext()).containsExactly(1);
        assertThat(seen.isTerminatedComplete()).isTrue();
    }

    @Test
    void abortInsideOnNextStopsASynchronousSource() {
        AbortController controller = new AbortController(loop);
        Flux.range(1, 9)
                .transform(ReactorLoop.abortOn(controller.signal()))
                .subscribe(
                        value -> {
                            controller.abort();
                            note(value);
                        },
                        failure -> note(failure.getClass().getSimpleName()));
        assertThat(log).containsExactly("1 MAIN", "AbortException MAIN");
    }
}
