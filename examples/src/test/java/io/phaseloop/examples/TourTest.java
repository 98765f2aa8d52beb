package io.phaseloop.examples;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class TourTest {
    @Test
    void allFourWaysPrintNodesOrder() throws Exception {
        List<String> expected = Stream.of("Plain Java", "Reactor", "RxJava", "Coroutines")
                .flatMap(title -> Stream.of(
                        title,
                        "  sync (MAIN)",
                        "  nextTick (NEXT_TICK)",
                        "  microtask (MICROTASK)",
                        "  nextTick queued by the microtask (NEXT_TICK)",
                        "  immediate (CHECK)",
                        "  timer (TIMERS)"))
                .toList();
        assertThat(Printed.by(() -> Tour.main(new String[0]))).isEqualTo(expected);
    }
}
