package io.phaseloop.spi;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class DemandTest {
    private final Demand demand = new Demand();

    @Test
    void givesNoMoreThanWasRequested() {
        assertThat(demand.add(2)).isTrue();
        assertThat(demand.add(3)).isFalse();
        assertThat(demand.take(4)).isEqualTo(4);
        assertThat(demand.take(4)).isEqualTo(1);
        assertThat(demand.take(4)).isZero();
        assertThat(demand.add(1)).isTrue();
    }

    @Test
    void sumThatOverflowsIsUnboundedForGood() {
        demand.add(Long.MAX_VALUE - 1);
        demand.add(Long.MAX_VALUE - 1);
        assertThat(demand.take(Integer.MAX_VALUE)).isEqualTo(Integer.MAX_VALUE);
        assertThat(demand.outstanding()).isEqualTo(Long.MAX_VALUE);
    }
}
