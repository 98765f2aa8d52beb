package io.phaseloop.test;

import static io.phaseloop.spi.Arguments.required;

import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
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
    private static final Pattern DETOUR = Pattern.compile("([sw])(\\d{1,9}):([1-9]\\d{0,9})");

    /** A fork where the clock may stall. Option n is n ms. */
    static final char STALL = 's';

    /** A fork where offloaded work may finish. */
    static final char WORK = 'w';

    /** A place where a run could go another way. */
    record Fork(char kind, int lastOption) {}

    /** The option taken at one fork, when it is not the plain one. */
    record Detour(char kind, int fork, int option) {
        @Override
        public String toString() {
            return "" + kind + fork + ":" + option;
        }
    }

    private final List<Detour> planned;
    private final @Nullable SplittableRandom random;
    private final double detourChance;
    private final List<Fork> forks = new ArrayList<>();
    private final List<Detour> taken = new ArrayList<>();
    private int millisLeft;
    private volatile @Nullable String uncontrolled;

    private Choices(int stallMillis, List<Detour> planned, @Nullable SplittableRandom random, double detourChance) {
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

    /** Returns an option from 0 to {@code lastOption}. */
    int choose(char kind, int lastOption) {
        int fork = forks.size();
        forks.add(new Fork(kind, lastOption));
        int option = 0;
        if (taken.size() < planned.size()) {
            Detour next = planned.get(taken.size());
            option = next.fork() == fork && next.kind() == kind && next.option() <= lastOption ? next.option() : 0;
        } else if (random != null && lastOption > 0 && random.nextDouble() < detourChance) {
            option = 1 + random.nextInt(lastOption);
        }
        if (option > 0) {
            taken.add(new Detour(kind, fork, option));
        }
        return option;
    }

    /** What is left of the stall allowance. */
    int millisLeft() {
        return millisLeft;
    }

    void spend(int millis) {
        millisLeft -= millis;
    }

    /** Any thread. Notes a call whose timing was left to chance, so that the search does not claim to be exhaustive. */
    void leftToChance(String call) {
        uncontrolled = call;
    }

    @Nullable
    String uncontrolled() {
        return uncontrolled;
    }

    List<Fork> forks() {
        return forks;
    }

    List<Detour> planned() {
        return planned;
    }

    /** Names the run before it has happened. */
    String title() {
        return random == null ? "timing " + tokenOf(planned) : "random timing";
    }

    String token() {
        return tokenOf(taken);
    }

    void checkAllFitted() {
        if (taken.size() < planned.size()) {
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
