package io.phaseloop.test;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.junit.jupiter.api.TestTemplate;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/**
 * In place of {@code @Test}, runs a test once for each timing that the {@link RaceExplorer} would try. Each run is a
 * {@link PhaseLoopTest}, and a failure names the token that replays it. The runs follow one another on one thread, and a
 * report entry says whether they were exhaustive.
 */
@Documented
@Target({ElementType.METHOD, ElementType.ANNOTATION_TYPE})
@Retention(RetentionPolicy.RUNTIME)
@TestTemplate
@Execution(ExecutionMode.SAME_THREAD)
@ExtendWith({PhaseLoopExtension.class, TimingProvider.class})
@SuppressWarnings("exports") // The defaults are inlined, and JUnit makes the provider by reflection.
public @interface ExploreRaces {
    /** As {@link RaceExplorer#stallMillis}. */
    int stallMillis() default Bounds.STALL_MILLIS;

    /** As {@link RaceExplorer#maxRuns}. */
    int maxRuns() default Bounds.RUNS;

    /** As {@link RaceExplorer#randomRuns}. */
    int randomRuns() default Bounds.RUNS;

    /** As {@link RaceExplorer#seed}. */
    long seed() default 0;

    /** A token, to run the test under that timing alone. */
    String replay() default "";
}
