package io.phaseloop.internal.thread;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicIntegerArray;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ClosableQueueTest {
    private final ClosableQueue queue = new ClosableQueue();

    private record Numbered(int producer, int number, boolean seen) implements Runnable {
        @Override
        public void run() {}
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3, 4})
    void behavesAsADequeAcrossChunks(int seed) {
        Random random = new Random(seed);
        Deque<Runnable> model = new ArrayDeque<>();
        int next = 0;
        for (int round = 0; round < 200; round++) {
            for (int i = 1 << random.nextInt(11); i > 0; i--) {
                Runnable task = new Numbered(0, next++, false);
                assertThat(queue.offer(task)).isTrue();
                model.add(task);
            }
            if (random.nextBoolean()) {
                queue.replaceUnseen(task -> {
                    assertThat(((Numbered) task).seen()).isFalse();
                    return seen(task);
                });
                model = new ArrayDeque<>(
                        model.stream().map(ClosableQueueTest::seen).toList());
            }
            for (int i = 1 << random.nextInt(12); i > 0; i--) {
                assertThat(queue.poll()).isEqualTo(model.poll());
            }
            List<Runnable> waiting = new ArrayList<>();
            queue.forEach(waiting::add);
            assertThat(waiting).isEqualTo(List.copyOf(model));
            assertThat(queue.offers() - queue.takes()).isEqualTo(model.size());
            assertThat(queue.isEmpty()).isEqualTo(model.isEmpty());
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 511, 512, 513})
    void closesOnlyWhenEmptyAndThenRefuses(int tasks) {
        for (int i = 0; i < tasks; i++) {
            queue.offer(new Numbered(0, i, false));
            assertThat(queue.closeIfEmpty()).isFalse();
            queue.poll();
        }

        assertThat(queue.closeIfEmpty()).isTrue();
        assertThat(queue.offer(() -> {})).isFalse();
        assertThat(queue.poll()).isNull();
        assertThat(queue.offers()).isEqualTo(tasks);
        assertThat(queue.closeIfEmpty()).isTrue();
    }

    @Test
    void racingProducersKeepTheirOrderAndLoseNothingToTheClose() throws InterruptedException {
        AtomicIntegerArray accepted = new AtomicIntegerArray(4);
        List<Thread> producers = new ArrayList<>();
        for (int i = 0; i < accepted.length(); i++) {
            int producer = i;
            producers.add(new Thread(() -> {
                int number = 0;
                while (number < 200_000 && queue.offer(new Numbered(producer, number, false))) {
                    number++;
                }
                accepted.set(producer, number);
            }));
        }
        producers.forEach(Thread::start);

        int[] taken = new int[accepted.length()];
        int outOfOrder = 0;
        while (queue.takes() < 400_000 || !queue.closeIfEmpty()) {
            if (queue.poll() instanceof Numbered task && task.number() != taken[task.producer()]++) {
                outOfOrder++;
            }
        }

        assertThat(outOfOrder).isZero();
        for (int i = 0; i < taken.length; i++) {
            producers.get(i).join();
            assertThat(taken[i]).isEqualTo(accepted.get(i));
        }
    }

    private static Runnable seen(Runnable task) {
        return new Numbered(0, ((Numbered) task).number(), true);
    }
}
