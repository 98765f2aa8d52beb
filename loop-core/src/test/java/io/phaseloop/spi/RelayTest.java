package io.phaseloop.spi;

import static org.assertj.core.api.Assertions.assertThat;

import io.phaseloop.Phase;
import io.phaseloop.support.Waits;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

class RelayTest extends WorkerFixture {
    private final List<Long> requests = new ArrayList<>();
    private final List<String> discarded = new ArrayList<>();
    private final Worker scheduler = worker(Phase.CHECK);
    private final Recording relay = new Recording();
    private Consumer<String> onValue = value -> {};

    @Test
    void eachSignalIsACallbackInThePhaseAndTheFailureStaysBehindTheValues() {
        onValue = value -> loop.nextTick(() -> log.add("tick"));
        relay.onNext("a");
        Waits.onOtherThread(() -> relay.onNext("b"));
        relay.onError(new IOException());
        relay.onError(new IllegalStateException());
        driver.runUntilIdle();
        assertThat(log).containsExactly("undeliverable", "a", "tick", "b", "tick", "IOException");
        assertThat(phases).hasSize(3).containsOnly(Phase.CHECK);
    }

    @Test
    void asksTheSourceForNoMoreThanTheDemandOrThePrefetch() {
        relay.request(6);
        assertThat(requests).containsExactly(4L);
        List.of("a", "b", "c").forEach(relay::onNext);
        driver.runUntilIdle();
        assertThat(requests).containsExactly(4L, 2L);
    }

    @Test
    void requestForNothingFailsBehindTheValues() {
        relay.onNext("a");
        relay.request(0);
        driver.runUntilIdle();
        assertThat(log).containsExactly("source cancelled", "a", "IllegalArgumentException");
    }

    @Test
    void cancellationFromAnotherThreadDuringAValueDiscardsTheRestAfterIt() {
        onValue = value -> {
            Waits.onOtherThread(relay::cancel);
            assertThat(discarded).isEmpty();
        };
        List.of("a", "b").forEach(relay::onNext);
        driver.runUntilIdle();
        relay.onNext("c");
        assertThat(uncaught).isEmpty();
        assertThat(log).containsExactly("a", "source cancelled");
        assertThat(discarded).containsExactly("b", "c");
    }

    @Test
    void subscriberThatThrowsIsCancelledAndReported() {
        onValue = value -> {
            throw new IllegalStateException("broken");
        };
        List.of("a", "b").forEach(relay::onNext);
        driver.runUntilIdle();
        assertThat(log).containsExactly("a", "source cancelled");
        assertThat(discarded).containsExactly("b");
        assertThat(uncaught).singleElement().hasToString("java.lang.IllegalStateException: broken");
    }

    @Test
    void closingDeliversWhatIsHeldAndThenFails() {
        relay.onNext("a");
        driver.close();
        assertThat(log).containsSubsequence("a", "LoopClosedException").contains("source cancelled");
        assertThat(phases).containsOnly(Phase.CHECK);
    }

    private final class Recording extends DemandRelay<String> {
        Recording() {
            super(scheduler, 4);
            begin();
        }

        @Override
        protected void deliver(String value) {
            note(value);
            onValue.accept(value);
        }

        @Override
        protected void deliverEnd(@Nullable Throwable failure) {
            note(failure == null ? "complete" : failure.getClass().getSimpleName());
        }

        @Override
        protected void requestFromSource(long count) {
            requests.add(count);
        }

        @Override
        protected void cancelSource() {
            log.add("source cancelled");
        }

        @Override
        protected Runnable onSchedule(Runnable task) {
            return task;
        }

        @Override
        protected void undeliverable(Throwable failure) {
            log.add("undeliverable");
        }

        @Override
        protected void discard(String value) {
            discarded.add(value);
        }
    }
}
