import org.jspecify.annotations.NullMarked;

/** Context propagation and meters for a loop. */
@NullMarked
module io.phaseloop.micrometer {
    requires transitive context.propagation;
    requires transitive io.phaseloop;
    requires static transitive micrometer.core;
    requires static org.slf4j;

    exports io.phaseloop.micrometer;
}
