package io.phaseloop.benchmarks;

import static org.assertj.core.api.Assertions.assertThat;

import io.phaseloop.benchmarks.Measurement.Cost;
import java.lang.reflect.Method;
import java.util.List;
import org.junit.jupiter.api.Test;

class ComparisonsTest {
    @Test
    void everyComparisonNamesABenchmarkThatExists() throws ClassNotFoundException {
        for (Comparison comparison : Comparisons.all()) {
            for (Measurement side : List.of(comparison.ours(), comparison.theirs())) {
                if (side instanceof Jmh jmh) {
                    String[] names = jmh.method().split("\\.", 2);
                    assertThat(Class.forName("io.phaseloop.benchmarks." + names[0])
                                    .getMethods())
                            .extracting(Method::getName)
                            .contains(names[1]);
                }
            }
        }
    }

    @Test
    void filterPicksWorkloadsByName() {
        assertThat(Compare.choose("tcp echo"))
                .extracting(Comparison::workload)
                .hasSize(3)
                .allMatch(name -> name.startsWith("TCP echo"));
    }

    @Test
    void lineGivesTheSpeedUpAndSaysWhenItFallsShort() {
        Comparison comparison = new Comparison("hop", new Node("a", 1), "peer", new Node("b", 1), 20);
        assertThat(comparison.line(new Cost(10, 48), new Cost(250, 0)))
                .isEqualTo("| hop | peer | 10.0 | 250.0 | 25.00x | 20x | 48 |");
        assertThat(comparison.line(new Cost(10, 48), new Cost(150, 0))).contains("| 15.00x | 20x **short** |");
    }
}
