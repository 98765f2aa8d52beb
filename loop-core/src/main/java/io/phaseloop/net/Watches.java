package io.phaseloop.net;

import io.phaseloop.ChannelWatch;
import io.phaseloop.PhaseLoop;
import io.phaseloop.spi.LoopPort;
import java.io.IOException;

/** What sockets and servers both do with their watches. Loop thread only. */
final class Watches {
    private Watches() {}

    static void setReferenced(ChannelWatch watch, boolean referenced) {
        if (referenced) {
            watch.ref();
        } else {
            watch.unref();
        }
    }

    static void close(PhaseLoop loop, ChannelWatch watch) {
        try {
            watch.closeChannel();
        } catch (IOException e) {
            LoopPort.of(loop).reportUncaught(e);
        }
    }
}
