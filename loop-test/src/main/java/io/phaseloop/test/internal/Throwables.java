package io.phaseloop.test.internal;

import java.util.List;

/** Throws failures as they are, checked or not, as the loop does. */
public final class Throwables {
    private Throwables() {}

    @SuppressWarnings("unchecked")
    public static <E extends Throwable> RuntimeException unchecked(Throwable failure) throws E {
        throw (E) failure;
    }

    /** The first failure, carrying the others as suppressed. */
    public static Throwable combined(List<Throwable> failures) {
        Throwable first = failures.get(0);
        failures.stream().distinct().skip(1).forEach(first::addSuppressed);
        return first;
    }
}
