import org.jspecify.annotations.NullMarked;

/** A Project Reactor scheduler for each phase of a loop. */
@NullMarked
module io.phaseloop.reactor {
    requires transitive io.phaseloop;
    requires transitive org.reactivestreams;
    requires transitive reactor.core;
    requires static reactor.test;

    exports io.phaseloop.reactor;
}
