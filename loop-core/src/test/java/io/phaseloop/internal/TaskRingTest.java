package io.phaseloop.internal;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Random;
import org.junit.jupiter.api.Test;

class TaskRingTest {
    private record Numbered(int number) implements Runnable {
        @Override
        public void run() {}
    }

    @Test
    void staysFirstInFirstOutThroughGrowthWrappingAndBursts() {
        Random random = new Random(4);
        TaskRing ring = new TaskRing();
        Deque<Runnable> model = new ArrayDeque<>();
        int next = 0;
        for (int round = 0; round < 60; round++) {
            for (int added = random.nextInt(1 << random.nextInt(16)); added > 0; added--) {
                model.add(new Numbered(next++));
                ring.add(model.getLast());
            }
            for (int left = random.nextInt(Math.min(model.size(), 3000) + 1); model.size() > left; ) {
                assertThat(ring.take()).isSameAs(model.remove());
            }
            assertThat(ring.size()).isEqualTo(model.size());
        }
        assertThat(ring.toList()).containsExactlyElementsOf(model);
        ring.reverse();
        ring.takeAll(task -> assertThat(task).isSameAs(model.removeLast()));
        assertThat(model).isEmpty();
    }
}
