import org.jspecify.annotations.NullMarked;

/** An event loop that runs callbacks in Node's order, with promises, I/O and diagnostics built on it. */
@NullMarked
@SuppressWarnings("module") // The modules that share our small tools are built after this one.
module io.phaseloop {
    requires static transitive org.jspecify;
    requires org.jctools.core;

    exports io.phaseloop;
    exports io.phaseloop.async;
    exports io.phaseloop.async.woven;
    exports io.phaseloop.diagnostics;
    exports io.phaseloop.events;
    exports io.phaseloop.fs;
    exports io.phaseloop.function;
    exports io.phaseloop.net;
    exports io.phaseloop.spi;
    exports io.phaseloop.spi.events;
    exports io.phaseloop.stream;
    exports io.phaseloop.internal to
            io.phaseloop.coroutines,
            io.phaseloop.reactor,
            io.phaseloop.rxjava,
            io.phaseloop.test;

    uses io.phaseloop.spi.TestKit;
}
