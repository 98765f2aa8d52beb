import org.jspecify.annotations.NullMarked;

/** A JUnit extension, order assertions and a race explorer. */
@NullMarked
module io.phaseloop.test {
    requires transitive io.phaseloop;
    requires transitive org.junit.jupiter.api;
    requires static io.phaseloop.coroutines;
    requires static io.reactivex.rxjava3;
    requires static reactor.core;

    exports io.phaseloop.test;

    opens io.phaseloop.test to
            org.junit.platform.commons;

    uses io.phaseloop.test.SharedLoop.Source;

    provides io.phaseloop.spi.TestKit with
            io.phaseloop.test.internal.LastResort;
}
