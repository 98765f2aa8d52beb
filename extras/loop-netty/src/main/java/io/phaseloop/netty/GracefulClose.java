package io.phaseloop.netty;

import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelDuplexHandler;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelOutboundBuffer;
import io.netty.channel.ChannelPromise;
import io.netty.channel.socket.ChannelInputShutdownEvent;
import io.netty.channel.socket.DuplexChannel;
import io.netty.util.ReferenceCountUtil;
import io.phaseloop.KeepAlive;
import io.phaseloop.PhaseLoop;
import io.phaseloop.spi.LoopPort;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Closes a connection without losing what was written to it. Netty's own close drops what the socket has not yet taken,
 * and a close with input unread resets the connection, which can destroy what the peer has not yet read.
 *
 * <p>So this handler, next to the socket, discards all further input, and takes these steps: flush; close through the
 * pipeline, where TLS and the like say goodbye; flush that; half-close; and wait for the peer's end or a short silence.
 * Loop thread only.
 */
final class GracefulClose extends ChannelDuplexHandler {
    private static final long LINGER_MILLIS = 250;

    private final PhaseLoop loop;
    private final DuplexChannel channel;
    private boolean hasBegun;
    private boolean hasHeard;

    private GracefulClose(PhaseLoop loop, DuplexChannel channel) {
        this.loop = loop;
        this.channel = channel;
    }

    /** The first step alone, so that no request is accepted that could not be answered. Null if it is no connection. */
    static @Nullable GracefulClose discardInput(PhaseLoop loop, Channel channel) {
        if (!(channel instanceof DuplexChannel connection && channel.isActive())) {
            return null;
        }
        GracefulClose handler = channel.pipeline().get(GracefulClose.class);
        if (handler == null) {
            handler = new GracefulClose(loop, connection);
            channel.pipeline().addFirst(handler);
        }
        return handler;
    }

    static void begin(PhaseLoop loop, Channel channel) {
        GracefulClose handler = discardInput(loop, channel);
        if (handler == null) {
            var unused = channel.flush().close();
        } else if (!handler.hasBegun) {
            handler.begin(channel.pipeline().context(handler));
        }
    }

    static void warnOfUnsent(Channel channel) {
        if (hasUnsent(channel)) {
            System.getLogger("io.phaseloop")
                    .log(
                            System.Logger.Level.WARNING,
                            channel + " is closed with writes that never reached the system.");
        }
    }

    private static boolean hasUnsent(Channel channel) {
        ChannelOutboundBuffer unsent = channel.unsafe().outboundBuffer();
        return unsent != null && (!unsent.isEmpty() || unsent.totalPendingWriteBytes() > 0);
    }

    @SuppressWarnings("FutureReturnValueIgnored") // A close that fails is ended by the linger.
    private void begin(ChannelHandlerContext context) {
        hasBegun = true;
        KeepAlive work = LoopPort.of(loop).beginWork("closing Netty channel " + channel);
        linger(context);
        var unused = channel.closeFuture().addListener(closed -> work.close());
        context.read();
        // Behind the writes that are already waiting as tasks.
        context.executor().execute(() -> flushThen(context, channel::close));
    }

    @Override
    public void close(ChannelHandlerContext context, ChannelPromise promise) {
        var unused = channel.closeFuture().addListener(closed -> promise.trySuccess());
        context.executor().execute(() -> flushThen(context, () -> halfClose(context)));
    }

    /** Goes round again, since a handler may hold more than it has passed to the socket. */
    private void flushThen(ChannelHandlerContext context, Runnable next) {
        channel.flush();
        if (channel.isActive() && hasUnsent(channel)) {
            var unused = context.writeAndFlush(Unpooled.EMPTY_BUFFER)
                    .addListener(sent -> context.executor().execute(() -> flushThen(context, next)));
        } else if (channel.isOpen()) {
            next.run();
        }
    }

    private void halfClose(ChannelHandlerContext context) {
        hasHeard = true;
        var unused = channel.isInputShutdown() ? context.close() : channel.shutdownOutput();
    }

    /**
     * Also ends the wait for a pipeline that does not pass the close on. It is no timer of the loop's, because the cut
     * cancels those, and a peer lives in real time.
     */
    private void linger(ChannelHandlerContext context) {
        hasHeard = false;
        CompletableFuture.delayedExecutor(LINGER_MILLIS, TimeUnit.MILLISECONDS, LoopPort.of(loop)::deliver)
                .execute(() -> {
                    if (channel.isOpen() && (hasHeard || hasUnsent(channel))) {
                        linger(context);
                    } else if (channel.isOpen()) {
                        var unused = context.close();
                    }
                });
    }

    @Override
    public void channelRead(ChannelHandlerContext context, Object message) {
        hasHeard = true;
        ReferenceCountUtil.release(message);
    }

    @Override
    public void channelReadComplete(ChannelHandlerContext context) {
        context.read();
    }

    @Override
    public void userEventTriggered(ChannelHandlerContext context, Object event) {
        if (event instanceof ChannelInputShutdownEvent && channel.isOutputShutdown()) {
            var unused = context.close();
        } else {
            context.fireUserEventTriggered(event);
        }
    }
}
