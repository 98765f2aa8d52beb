package io.phaseloop.weaver.random;

import java.util.List;
import java.util.Random;

/** The choices and the fresh numbers of one random program. {@code Random} gives the same sequence on every JDK. */
final class Dice {
    private final Random random;
    private int lastId;

    Dice(int seed) {
        random = new Random(seed * 0x9E3779B97F4A7C15L);
    }

    int below(int bound) {
        return random.nextInt(bound);
    }

    boolean oneIn(int times) {
        return below(times) == 0;
    }

    <T> T pick(List<T> choices) {
        return choices.get(below(choices.size()));
    }

    int id() {
        return ++lastId;
    }

    String name(String prefix) {
        return prefix + id();
    }
}
