package io.phaseloop.net;

import io.phaseloop.ChannelWatch;
import io.phaseloop.PhaseLoop;
import io.phaseloop.spi.LoopPort;
import java.io.IOException;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/**
 * A socket's watched channel. Bytes pass through one direct buffer per thread, so each is copied once on its way in or
 * out, and an idle connection owns no buffer. Loop thread only.
 */
final class Wire {
    private static final int BUFFER_BYTES = 64 * 1024;
    private static final ThreadLocal<ByteBuffer> BUFFER =
            ThreadLocal.withInitial(() -> ByteBuffer.allocateDirect(BUFFER_BYTES));

    final SocketChannel channel;
    final ChannelWatch watch;
    private final LoopPort port;
    private final ByteBuffer buffer = BUFFER.get();

    /** Takes over the channel, and closes it if it cannot be watched. */
    Wire(PhaseLoop loop, String description, SocketChannel channel, IntConsumer onReady) throws IOException {
        this.channel = channel;
        this.port = LoopPort.of(loop);
        try {
            channel.setOption(StandardSocketOptions.TCP_NODELAY, true);
            this.watch = loop.watch(description, channel, 0, onReady);
        } catch (IOException e) {
            channel.close();
            throw e;
        }
    }

    /** What has arrived, which may be nothing. Null once the peer has ended. */
    byte @Nullable [] read() throws IOException {
        int count = channel.read(buffer.clear());
        if (count < 0) {
            return null;
        }
        byte[] chunk = new byte[count];
        buffer.get(0, chunk);
        return chunk;
    }

    /** Writes until the system takes no more, and returns how many bytes it took. */
    int write(byte[] data) throws IOException {
        int sent = 0;
        while (sent < data.length) {
            buffer.clear().put(data, sent, Math.min(data.length - sent, BUFFER_BYTES));
            sent += channel.write(buffer.flip());
            if (buffer.hasRemaining()) {
                break;
            }
        }
        return sent;
    }

    /** The thread's buffer, emptied. It is the caller's until it runs anyone else's code. */
    ByteBuffer borrowBuffer() {
        return buffer.clear();
    }

    /** The descriptor is freed by the next call of the selector, so that one call serves many closes. */
    void beginClosing() {
        watch.cancel();
        try {
            channel.close();
        } catch (IOException e) {
            port.reportUncaught(e);
        }
    }

    /** Closing over unread input resets the connection, and the system then drops the output that it still holds. */
    void skipInput() {
        try {
            // Bounded by what the system can hold, because the peer may be sending without end.
            long left = 2L * channel.getOption(StandardSocketOptions.SO_RCVBUF);
            for (int count = 1; count > 0 && left > 0; left -= count) {
                count = channel.read(buffer.clear());
            }
        } catch (IOException alreadyReset) {
            // Then there is no output left to protect.
        }
    }
}
