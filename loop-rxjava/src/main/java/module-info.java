import org.jspecify.annotations.NullMarked;

/** An RxJava scheduler for each phase of a loop. */
@NullMarked
module io.phaseloop.rxjava {
    requires transitive io.phaseloop;
    requires transitive io.reactivex.rxjava3;
    requires transitive org.reactivestreams;

    exports io.phaseloop.rxjava;
}
