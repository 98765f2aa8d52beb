import org.jspecify.annotations.NullMarked;

/** Netty's channels in the poll phase of a loop. */
@NullMarked
module io.phaseloop.netty {
    requires transitive io.netty.common;
    requires transitive io.netty.transport;
    requires transitive io.phaseloop;
    requires io.netty.buffer;

    exports io.phaseloop.netty;
}
