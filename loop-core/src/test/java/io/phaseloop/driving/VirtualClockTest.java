package io.phaseloop.driving;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.phaseloop.PhaseLoop;
import io.phaseloop.VirtualClock;
import io.phaseloop.VirtualClock.Reading;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class VirtualClockTest {
    @Test
    void keepsNanosecondsAndSaturates() {
        VirtualClock clock = new VirtualClock();
        clock.busy(Duration.ofNanos(1_999_999));
        assertThat(clock.nanoTime()).isEqualTo(1_999_999);
        assertThat(clock.currentTimeMillis()).isEqualTo(1);

        clock.busy(Duration.ofSeconds(Long.MAX_VALUE));
        clock.busy(Duration.ofDays(1));
        assertThat(clock.nanoTime()).isEqualTo(Long.MAX_VALUE - 1);
    }

    @Test
    void stallBeforeTheTimersPhaseLetsATimeoutOvertakeAnImmediate() {
        List<String> log = new ArrayList<>();
        VirtualClock clock = new VirtualClock(reading -> reading == Reading.TIMERS_PHASE ? 1_000_000 : 0);

        PhaseLoop.builder().clock(clock).run(loop -> {
            loop.setImmediate(() -> log.add("immediate"));
            loop.setTimeout(() -> log.add("timeout"), 0);
        });

        assertThat(log).containsExactly("timeout", "immediate");
    }

    @Test
    void startedLoopRefusesIt() {
        assertThatThrownBy(PhaseLoop.builder().clock(new VirtualClock())::start).hasMessageContaining("virtual clock");
    }
}
