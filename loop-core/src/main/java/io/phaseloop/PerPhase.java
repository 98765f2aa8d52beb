package io.phaseloop;

import java.util.List;
import java.util.function.Function;

/**
 * One value for each of the five phases that take scheduled work. Any thread may use it.
 *
 * @param nextTick for {@link Phase#NEXT_TICK}
 * @param microtask for {@link Phase#MICROTASK}
 * @param timers for {@link Phase#TIMERS}
 * @param check for {@link Phase#CHECK}
 * @param poll for {@link Phase#POLL}
 * @param <T> a kind of scheduler
 */
public record PerPhase<T>(T nextTick, T microtask, T timers, T check, T poll) {
    /** The five phases themselves. */
    public static final PerPhase<Phase> PHASES =
            new PerPhase<>(Phase.NEXT_TICK, Phase.MICROTASK, Phase.TIMERS, Phase.CHECK, Phase.POLL);

    /**
     * The value for a phase.
     *
     * @throws IllegalArgumentException if the phase is not one of the five
     */
    public T get(Phase phase) {
        return switch (phase) {
            case NEXT_TICK -> nextTick;
            case MICROTASK -> microtask;
            case TIMERS -> timers;
            case CHECK -> check;
            case POLL -> poll;
            default ->
                throw new IllegalArgumentException(
                        "The " + phase + " phase has no scheduler. Choose one of " + PHASES.toList() + ".");
        };
    }

    /** Applies the function to each value. */
    public <R> PerPhase<R> map(Function<? super T, ? extends R> mapper) {
        return new PerPhase<>(
                mapper.apply(nextTick),
                mapper.apply(microtask),
                mapper.apply(timers),
                mapper.apply(check),
                mapper.apply(poll));
    }

    /** The five values, in the order of the components. */
    public List<T> toList() {
        return List.of(nextTick, microtask, timers, check, poll);
    }
}
