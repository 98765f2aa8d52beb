package io.phaseloop.netty;

import io.netty.bootstrap.Bootstrap;
import io.netty.bootstrap.ServerBootstrap;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelHandler;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.netty.channel.socket.nio.NioSocketChannel;
import io.phaseloop.PhaseLoop;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.SocketAddress;
import java.util.function.BiConsumer;
import java.util.function.Consumer;

/** Loops, servers and clients for the tests. */
final class Loopback {
    static final InetSocketAddress ANY_PORT = new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);

    private Loopback() {}

    static PhaseLoop startLoop() {
        return PhaseLoop.builder().threadFactory(NettyLoop.threadFactory()).start();
    }

    static ChannelFuture bind(EventLoopGroup group, Consumer<Channel> onConnection) {
        return new ServerBootstrap()
                .group(group)
                .channel(NioServerSocketChannel.class)
                .childHandler(new ChannelInitializer<>() {
                    @Override
                    protected void initChannel(Channel channel) {
                        onConnection.accept(channel);
                    }
                })
                .bind(ANY_PORT);
    }

    static Channel listen(EventLoopGroup group, Consumer<Channel> onConnection) {
        return bind(group, onConnection).syncUninterruptibly().channel();
    }

    static ChannelFuture connect(EventLoopGroup group, SocketAddress address, ChannelHandler handler) {
        return new Bootstrap()
                .group(group)
                .channel(NioSocketChannel.class)
                .handler(handler)
                .connect(address);
    }

    static Socket dial(Channel server) throws IOException {
        return new Socket(ANY_PORT.getAddress(), ((InetSocketAddress) server.localAddress()).getPort());
    }

    static ChannelHandler onRead(BiConsumer<ChannelHandlerContext, Object> reader) {
        return new ChannelInboundHandlerAdapter() {
            @Override
            public void channelRead(ChannelHandlerContext context, Object message) {
                reader.accept(context, message);
            }
        };
    }

    static ChannelHandler onInactive(Runnable listener) {
        return new ChannelInboundHandlerAdapter() {
            @Override
            public void channelInactive(ChannelHandlerContext context) {
                listener.run();
            }
        };
    }
}
