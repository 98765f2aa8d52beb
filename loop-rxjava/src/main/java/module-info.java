import org.jspecify.annotations.NullMarked;

/** An RxJava scheduler for each phase of a loop. */
@NullMarked
module io.phaseloop.rxjava {
    requires transitive io.phaseloop;
    requires transitive io.reactivex.rxjava3;
    requires transitive org.reactivestreams;

    exports io.phaseloop.rxjava;

    provides io.phaseloop.spi.LastResort.Library with
            io.phaseloop.rxjava.internal.RxLastResort;
}
