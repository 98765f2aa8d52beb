package io.phaseloop.spi;

import static org.assertj.core.api.Assertions.assertThat;

import io.phaseloop.support.Waits;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class SignalGateTest {
    private final SignalGate gate = new SignalGate();
    private final List<String> log = new ArrayList<>();

    @Test
    void firstLastSignalRunsAtOnceAndNothingFollowsIt() {
        assertThat(gate.close(() -> log.add("first"))).isTrue();
        assertThat(gate.close(() -> log.add("second"))).isFalse();
        assertThat(gate.enter()).isFalse();
        assertThat(log).containsExactly("first");
    }

    @Test
    void lastSignalThatFindsTheSenderInsideIsRunByTheSender() {
        assertThat(gate.enter()).isTrue();
        Waits.onOtherThread(
                () -> gate.close(() -> log.add(Thread.currentThread().getName())));
        assertThat(gate.isClosed()).isTrue();
        assertThat(log).isEmpty();
        gate.leave();
        assertThat(log).containsExactly(Thread.currentThread().getName());
        assertThat(gate.enter()).isFalse();
    }

    @Test
    void admitsOneSenderAtATime() {
        assertThat(gate.enter()).isTrue();
        assertThat(gate.isFree() || gate.enter()).isFalse();
        gate.leave();
        assertThat(gate.isFree() && gate.enter()).isTrue();
    }

    @Test
    void lastSignalRunsOnceAndSeesEveryValueWhenItRacesWithTheSender() {
        class Race {
            final SignalGate gate = new SignalGate();
            final List<Integer> seenAtEnd = new ArrayList<>();
            int sent;
        }
        List<Race> races = Stream.generate(Race::new).limit(50_000).toList();
        CompletableFuture<Void> closer = CompletableFuture.runAsync(
                () -> races.forEach(race -> race.gate.close(() -> race.seenAtEnd.add(race.sent))));
        for (Race race : races) {
            // A refusal is quicker than a close, so the sender keeps catching up with the closer.
            while (race.sent < 200 && race.gate.enter()) {
                race.sent++;
                race.gate.leave();
            }
        }
        Waits.await(closer);
        assertThat(races).allMatch(race -> race.seenAtEnd.equals(List.of(race.sent)));
    }
}
