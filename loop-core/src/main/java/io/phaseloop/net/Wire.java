package io.phaseloop.net;

import io.phaseloop.ChannelWatch;
import io.phaseloop.PhaseLoop;
import io.phaseloop.spi.LoopPort;
import java.io.IOException;
import java.net.SocketOption;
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
    static final int READ_BYTES = 64 * 1024;

    private static final int BUFFER_BYTES = 256 * 1024;
    private static final ThreadLocal<ByteBuffer> BUFFER =
            ThreadLocal.withInitial(() -> ByteBuffer.allocateDirect(BUFFER_BYTES));

    final SocketChannel channel;
    final Linger linger;
    private final PhaseLoop loop;
    private final ChannelWatch watch;
    private final ByteBuffer buffer = BUFFER.get();
    private IntConsumer onReady;
    private int interest;
    private boolean keepsLoopAlive = true;
    private boolean peerEnded;
    private boolean resetsOnClose;

    /** Takes over the channel, and closes it if it cannot be watched. */
    Wire(PhaseLoop loop, String description, SocketChannel channel, IntConsumer onReady) throws IOException {
        this.loop = loop;
        this.channel = channel;
        this.onReady = onReady;
        this.linger = new Linger(loop, this);
        try {
            channel.setOption(StandardSocketOptions.TCP_NODELAY, true);
            this.watch = loop.watch(description, channel, 0, ready -> this.onReady.accept(ready));
        } catch (IOException e) {
            channel.close();
            throw e;
        }
    }

    /** Has the poll phase call someone else from now on. */
    void handOver(IntConsumer successor) {
        onReady = successor;
    }

    /** Starts or stops waiting for the operations. */
    void watchFor(int operations, boolean wanted) {
        int changed = wanted ? interest | operations : interest & ~operations;
        if (changed != interest) {
            interest = changed;
            watch.interestOps(changed);
        }
    }

    void keepLoopAlive(boolean wanted) {
        if (wanted != keepsLoopAlive) {
            keepsLoopAlive = wanted;
            Watches.setReferenced(watch, wanted);
        }
    }

    <T> void setOption(SocketOption<T> option, T value) throws IOException {
        channel.setOption(option, value);
        if (option.equals(StandardSocketOptions.SO_LINGER)) {
            resetsOnClose = value.equals(0);
        }
    }

    boolean resetsOnClose() {
        return resetsOnClose;
    }

    boolean hasPeerEnded() {
        return peerEnded;
    }

    /** What has arrived, which may be nothing. Null once the peer has ended. */
    byte @Nullable [] read() throws IOException {
        int count = receive();
        if (count < 0) {
            return null;
        }
        byte[] chunk = new byte[count];
        buffer.get(0, chunk);
        return chunk;
    }

    /** Reads one buffer's worth, and returns how many bytes that was, or -1 once the peer has ended. */
    int receive() throws IOException {
        int count = channel.read(buffer.clear().limit(READ_BYTES));
        if (count > 0) {
            linger.inputArrived();
        }
        peerEnded = count < 0;
        return count;
    }

    /** Writes until the system takes no more, and returns how many bytes it took. */
    int write(byte[] data, int from, int length) throws IOException {
        int sent = 0;
        while (sent < length) {
            buffer.clear().put(data, from + sent, Math.min(length - sent, BUFFER_BYTES));
            sent += channel.write(buffer.flip());
            if (buffer.hasRemaining()) {
                break;
            }
        }
        if (sent > 0) {
            linger.outputLeft();
        }
        return sent;
    }

    /** The descriptor is freed by the next call of the selector, so that one call serves many closes. */
    void close() {
        linger.stop();
        watch.cancel();
        try {
            channel.close();
        } catch (IOException e) {
            LoopPort.of(loop).reportUncaught(e);
        }
        if (resetsOnClose) {
            // Only freeing the descriptor sends the reset.
            freeIfClosed();
        }
    }

    /** Frees the descriptor now, if the wire is closed and no call of the selector has done so yet. */
    void freeIfClosed() {
        if (!channel.isOpen()) {
            Watches.close(loop, watch);
        }
    }
}
