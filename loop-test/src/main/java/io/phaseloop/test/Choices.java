package io.phaseloop.test;

import static io.phaseloop.spi.Arguments.required;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.CopyOnWriteArraySet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The timing of one run, as an option taken at each fork that the run comes to. Option 0 is the plain one, so a timing is
 * known by its few detours, and they are its token. Forks are numbered alike whatever the stall allowance, so a token
 * needs no bounds to replay. Loop thread only.
 */
final class Choices {
    private static final String NO_DETOUR = "plain";
    private static final Pattern DETOUR = Pattern.compile("([swd])(\\d{1,9}):([1-9]\\d{0,9})");
    private static final int MOST_LEFT_TO_CHANCE = 10;

    /** A fork where the clock may stall. Option n is n ms. */
    static final char STALL = 's';

    /** A fork where outside work may finish, or fail. */
    static final char WORK = 'w';

    /** A fork where the loop sleeps until outside work finishes. Option n is n ms. */
    static final char DELAY = 'd';

    /** A place where a run could go another way, and the way that it went. */
    record Fork(char kind, int index, int lastOption, int option) {}

    /** The option taken at one fork, when it is not the plain one. */
    record Detour(char kind, int fork, int option) {
        @Override
        public String toString() {
            return "" + kind + fork + ":" + option;
        }
    }

    final int stallMillis;
    private final List<Detour> planned;
    private final @Nullable SplittableRandom random;
    private final double detourChance;
    private final List<Fork> forks = new ArrayList<>();
    private final List<Detour> taken = new ArrayList<>();
    private final Set<Detour> alternatives = new LinkedHashSet<>();
    private volatile Set<String> uncontrolled = new CopyOnWriteArraySet<>();
    private @Nullable String cutShort;
    private int millisLeft;

    private Choices(int stallMillis, List<Detour> planned, @Nullable SplittableRandom random, double detourChance) {
        this.stallMillis = stallMillis;
        this.millisLeft = stallMillis;
        this.planned = planned;
        this.random = random;
        this.detourChance = detourChance;
    }

    static Choices planned(int stallMillis, List<Detour> detours) {
        return new Choices(stallMillis, detours, null, 0);
    }

    static Choices random(int stallMillis, SplittableRandom random, double detourChance) {
        return new Choices(stallMillis, List.of(), random, detourChance);
    }

    static Choices replaying(String token) {
        List<Detour> detours = new ArrayList<>();
        if (!required(token, "replay", "token").equals(NO_DETOUR)) {
            for (String part : token.split(",", -1)) {
                Matcher match = DETOUR.matcher(part);
                if (!match.matches() || Long.parseLong(match.group(3)) > Integer.MAX_VALUE) {
                    throw new IllegalArgumentException("\"" + token + "\" is not a timing. Pass a token that the"
                            + " explorer gave, such as \"" + NO_DETOUR + "\" or \"s1:1\".");
                }
                detours.add(
                        new Detour(part.charAt(0), Integer.parseInt(match.group(2)), Integer.parseInt(match.group(3))));
            }
        }
        return planned(Integer.MAX_VALUE, detours);
    }

    /** A fork whose options, from 0 to {@code lastOption}, are each worth a run. */
    int chooseAmong(int lastOption) {
        Fork fork = choose(WORK, lastOption);
        if (fork.option() == 0 && taken.size() >= planned.size()) {
            for (int option = 1; option <= lastOption; option++) {
                propose(fork, option);
            }
        }
        return fork.option();
    }

    /** A fork whose options are worth a run only if they are {@linkplain #propose proposed}. */
    Fork chooseStall() {
        Fork fork = choose(STALL, millisLeft);
        millisLeft -= fork.option();
        return fork;
    }

    /** Like {@link #chooseStall}, but it takes nothing from the allowance. */
    Fork chooseDelay(long mostMillis) {
        return choose(DELAY, (int) Math.min(mostMillis, Integer.MAX_VALUE));
    }

    private Fork choose(char kind, int lastOption) {
        int index = forks.size();
        int option = 0;
        if (taken.size() < planned.size()) {
            Detour next = planned.get(taken.size());
            option = next.fork() == index && next.kind() == kind && next.option() <= lastOption ? next.option() : 0;
        } else if (random != null && lastOption > 0 && random.nextDouble() < detourChance) {
            option = 1 + random.nextInt(lastOption);
        }
        if (option > 0) {
            taken.add(new Detour(kind, index, option));
        }
        Fork fork = new Fork(kind, index, lastOption, option);
        forks.add(fork);
        return fork;
    }

    /** Notes that the run could differ with this option at a fork that it has passed, if the fork has that option. */
    void propose(Fork fork, long option) {
        if (option > fork.option() && option <= fork.lastOption()) {
            alternatives.add(new Detour(fork.kind(), fork.index(), (int) option));
        }
    }

    /** The proposed timings: each is this one up to some fork, and then one more detour. */
    Iterable<List<Detour>> successors() {
        return () -> alternatives.stream()
                .map(last -> {
                    List<Detour> detours = new ArrayList<>(taken);
                    detours.removeIf(detour -> detour.fork() >= last.fork());
                    detours.add(last);
                    return List.copyOf(detours);
                })
                .iterator();
    }

    /** Any thread. Notes work whose timing was left to chance, so that the search does not claim to be exhaustive. */
    void leftToChance(String work) {
        if (uncontrolled.size() < MOST_LEFT_TO_CHANCE) {
            uncontrolled.add(work);
        }
    }

    /** Notes such work in the set of the whole search, where even a signal that comes after this run counts. */
    void shareUncontrolled(Set<String> ofSearch) {
        uncontrolled = ofSearch;
    }

    /** Notes work that was made to finish although the timers would go on, perhaps for ever. */
    void cutShort(String work) {
        cutShort = work;
    }

    @Nullable
    String cutShort() {
        return cutShort;
    }

    List<Fork> forks() {
        return forks;
    }

    /** Names the run before it has happened. */
    String title() {
        return random == null ? "timing " + tokenOf(planned) : "random timing";
    }

    String token() {
        return tokenOf(taken);
    }

    /** A run cannot be held to its plan once other threads have a say. */
    void checkAllFitted() {
        if (taken.size() < planned.size() && uncontrolled.isEmpty()) {
            throw new IllegalStateException("The timing \"" + tokenOf(planned)
                    + "\" does not fit this run, which had no"
                    + " place for " + planned.get(taken.size()) + ". Either the code has changed since that token was"
                    + " made, or it differs from run to run: look for shared state, random numbers and other threads.");
        }
    }

    private static String tokenOf(List<Detour> detours) {
        return detours.isEmpty()
                ? NO_DETOUR
                : detours.stream().map(Detour::toString).collect(Collectors.joining(","));
    }
}
