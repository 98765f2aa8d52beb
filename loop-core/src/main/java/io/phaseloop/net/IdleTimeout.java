package io.phaseloop.net;

import io.phaseloop.TimerHandle;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Emits a socket's TIMEOUT. Loop thread only. */
final class IdleTimeout {
    private final TcpSocket socket;
    private @Nullable TimerHandle timer;
    private boolean writeProgressed;

    IdleTimeout(TcpSocket socket) {
        this.socket = socket;
    }

    void start(Duration idle) {
        timer = socket.loop().setTimeout(this::expired, idle).unref();
    }

    void stop() {
        if (timer != null) {
            timer.cancel();
            timer = null;
        }
    }

    void restart() {
        writeProgressed = false;
        if (timer != null) {
            timer.refresh();
        }
    }

    /** The system has taken part of a write. As in Node, that is noticed when the period ends, and earns another. */
    void noteProgress() {
        writeProgressed = true;
    }

    private void expired() {
        if (writeProgressed) {
            restart();
        } else {
            socket.emit(TcpSocket.TIMEOUT);
        }
    }
}
