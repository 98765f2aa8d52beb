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

/** An echo server on one thread and a loopback port. */
record EchoServer(int port, Runnable stop) {
    private static final String HOST = "127.0.0.1";

    static EchoServer start(String name) throws IOException {
        return switch (name) {
            case "phaseloop" -> ours();
            case "netty" -> netty();
            case "node" -> node();
            default -> throw new IllegalArgumentException("No server is called " + name);
        };
    }

    private static EchoServer ours() {
        PhaseLoop loop = PhaseLoop.start();
        int port = loop.submit(() -> new Promise<Integer>((resolve, reject) -> {
                    TcpServer server = new TcpServer(loop, socket -> socket.on(TcpSocket.DATA, socket::write));
                    server.listen(0, HOST).on(TcpServer.LISTENING, nothing -> resolve.accept(server.port()));
                }))
                .join();
        return new EchoServer(port, loop::close);
    }

    private static EchoServer netty() {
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
                .bind(HOST, 0)
                .syncUninterruptibly()
                .channel();
        return new EchoServer(((InetSocketAddress) server.localAddress()).getPort(), netty::close);
    }

    private static EchoServer node() throws IOException {
        Process process = Node.start("node/echo-server.js");
        return new EchoServer(Integer.parseInt(Node.firstLine(process)), process::destroy);
    }
}
