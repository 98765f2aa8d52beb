import org.jspecify.annotations.NullMarked;

/** A coroutine dispatcher for each phase of a loop. */
@NullMarked
module io.phaseloop.coroutines {
    requires transitive io.phaseloop;
    requires transitive kotlin.stdlib;
    requires transitive kotlinx.coroutines.core;

    exports io.phaseloop.coroutines;
}
