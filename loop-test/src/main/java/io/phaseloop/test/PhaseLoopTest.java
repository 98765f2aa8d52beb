package io.phaseloop.test;

import io.phaseloop.LoopDriver;
import io.phaseloop.PhaseLoop;
import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Inherited;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.junit.jupiter.api.extension.ExtendWith;

/**
 * Gives each test of a class, or one {@code @Test} method, a fresh loop on virtual time. The test and its
 * {@code @BeforeEach} and {@code @AfterEach} methods may take a {@link PhaseLoop}, its {@link LoopDriver} and an
 * {@link OrderLog} as parameters. The test's thread is the loop's thread.
 *
 * <p>The test fails on an uncaught exception or unhandled rejection, on an error that a library hands to its last-resort
 * handler on that thread, on a runaway chain of callbacks, and if it leaves behind anything that keeps the loop alive.
 */
@Documented
@Inherited
@Target({ElementType.TYPE, ElementType.METHOD})
@Retention(RetentionPolicy.RUNTIME)
@ExtendWith(PhaseLoopExtension.class)
@SuppressWarnings("exports") // The defaults are inlined.
public @interface PhaseLoopTest {
    /** How many nextTicks and microtasks one drain may add to itself, and how many iterations one advance may take. */
    int runawayLimit() default Limits.RUNAWAY;

    /** How long, in real milliseconds, the test may wait for another thread or a socket, or block its own thread. */
    long realTimeLimitMillis() default Limits.REAL_TIME_MILLIS;

    /**
     * Whether timers take real time, for a test against a real socket or database. On virtual time their deadlines would
     * pass before any answer came. {@link ExploreRaces} always uses virtual time.
     */
    boolean realClock() default false;
}
