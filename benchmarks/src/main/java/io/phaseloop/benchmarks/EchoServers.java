package io.phaseloop.benchmarks;

import io.netty.bootstrap.ServerBootstrap;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.phaseloop.PhaseLoop;
import io.phaseloop.Promise;
import io.phaseloop.net.TcpServer;
import io.phaseloop.net.TcpSocket;
import java.io.IOException;
import java.net.InetSocketAddress;

/** Echo servers, each on one thread. */
final class EchoServers {
    private EchoServers() {}

    static Server start(String name) throws IOException {
        return switch (name) {
            case "phaseloop" -> ours();
            case "netty" -> netty();
            case "node" -> Server.ofNode("node/echo-server.js");
            default -> throw new IllegalArgumentException("No server is called " + name);
        };
    }

    private static Server ours() {
        PhaseLoop loop = PhaseLoop.start();
        int port = loop.submit(() -> new Promise<Integer>((resolve, reject) -> {
                    TcpServer server = new TcpServer(loop, socket -> socket.on(TcpSocket.DATA, socket::write));
                    server.listen(0, Server.HOST).on(TcpServer.LISTENING, nothing -> resolve.accept(server.port()));
                }))
                .join();
        return new Server(port, loop::close);
    }

    private static Server netty() {
        Contender.Netty netty = new Contender.Netty();
        Channel server = new ServerBootstrap()
                .group(netty.group)
                .channel(NioServerSocketChannel.class)
                .childHandler(new ChannelInboundHandlerAdapter() {
                    @Override
                    public boolean isSharable() {
                        return true;
                    }

                    @Override
                    public void channelRead(ChannelHandlerContext context, Object message) {
                        var unused = context.writeAndFlush(message, context.voidPromise());
                    }
                })
                .bind(Server.HOST, 0)
                .syncUninterruptibly()
                .channel();
        return new Server(((InetSocketAddress) server.localAddress()).getPort(), netty::close);
    }
}
