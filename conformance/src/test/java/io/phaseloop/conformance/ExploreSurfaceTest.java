package io.phaseloop.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.type.TypeReference;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import io.phaseloop.test.Exploration;
import io.phaseloop.test.Order;
import io.phaseloop.test.Scenario;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class ExploreSurfaceTest {
    private static final List<String> PROGRAMS = Corpus.lines("/corpus/schedulers.jsonl.gz");

    @Test
    void listsTheOrdersThatNodeGivesWithOneStallAndNoOthers() throws IOException {
        int racy = 0;
        List<String> withFurtherOrders = new ArrayList<>();
        for (String line : Corpus.lines("/corpus/stalls.jsonl.gz")) {
            Program program = Program.parse(line);
            List<List<String>> onNode =
                    Program.JSON.convertValue(Program.JSON.readTree(line).get("orders"), new TypeReference<>() {});
            List<List<String>> explored = ExploreSurface.replay(program);
            assertThat(explored).as(program.name()).containsAll(onNode);
            explored.stream()
                    .filter(order -> !onNode.contains(order))
                    .forEach(order -> withFurtherOrders.add(program.name()));
            racy += onNode.size() > 1 ? 1 : 0;
        }
        assertThat(racy).isGreaterThan(50);
        // Node gives this one when its poll phase oversleeps by 1 ms, where no busy op can stand.
        assertThat(withFurtherOrders).containsExactly("schedulers-6-844");
    }

    @Test
    void listsEveryOrderThatTheLoopGivesWithOneStallInserted() throws IOException {
        assertCompleteAndReplayable(PROGRAMS.subList(0, 40));
    }

    @Test
    @Tag("thorough")
    void doesSoForTheWholeCorpus() throws IOException {
        assertCompleteAndReplayable(PROGRAMS);
    }

    private static void assertCompleteAndReplayable(List<String> lines) throws IOException {
        for (String line : lines) {
            Program program = Program.parse(line);
            Scenario scenario = ExploreSurface.scenario(program);
            Exploration found = ExploreSurface.EXPLORER.explore(scenario);

            assertThat(found.exhaustive()).isTrue();
            assertThat(found.orders().get(0).labels()).isEqualTo(ExploreSurface.withoutTimes(program.nodeTrace()));
            assertThat(found.orders().stream().map(Order::labels).toList())
                    .as(program.name())
                    .doesNotHaveDuplicates()
                    .containsAll(ordersWithOneStall(line));
            for (Order order : found.orders()) {
                assertThat(ExploreSurface.EXPLORER.replay(order.token(), scenario))
                        .isEqualTo(order);
            }
        }
    }

    private static Set<List<String>> ordersWithOneStall(String line) throws IOException {
        JsonNode main = Program.JSON.readTree(line).get("main");
        Set<List<String>> orders = new HashSet<>();
        stallEverywhere((ArrayNode) main, () -> {
            Program stalled = new Program("stalled", Op.listOf(main), List.of());
            orders.add(ExploreSurface.withoutTimes(CoreSurface.replay(stalled)));
        });
        return orders;
    }

    private static void stallEverywhere(ArrayNode ops, Runnable whileStalled) {
        for (int place = 0; place <= ops.size(); place++) {
            ops.insertObject(place).put("op", "busy").put("ms", 1);
            whileStalled.run();
            ops.remove(place);
        }
        for (JsonNode op : ops) {
            if (op.get("do") instanceof ArrayNode body) {
                stallEverywhere(body, whileStalled);
            }
        }
    }
}
