import org.jspecify.annotations.NullMarked;

/** A JUnit 5 extension, order assertions and a race explorer. */
@NullMarked
module io.phaseloop.test {
    requires transitive io.phaseloop;
    requires transitive org.junit.jupiter.api;

    exports io.phaseloop.test;

    opens io.phaseloop.test to
            org.junit.platform.commons;
}
