package io.phaseloop.benchmarks;

import io.netty.bootstrap.ServerBootstrap;
import io.netty.buffer.ByteBufUtil;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.netty.handler.codec.http.DefaultFullHttpResponse;
import io.netty.handler.codec.http.FullHttpResponse;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpServerCodec;
import io.netty.handler.codec.http.HttpVersion;
import io.netty.handler.codec.http.LastHttpContent;
import io.phaseloop.PhaseLoop;
import io.phaseloop.Promise;
import io.phaseloop.netty.NettyLoop;
import io.phaseloop.reactor.ReactorLoop;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.function.Function;
import java.util.function.Supplier;
import reactor.core.publisher.Mono;
import reactor.netty.http.server.HttpServer;

/** HTTP servers with one I/O thread. All but {@code reactor-netty} and {@code no-promise} answer from a promise. */
final class HttpServers {
    static final String ANSWER = "hello";

    private HttpServers() {}

    static Server start(String name) throws IOException {
        return switch (name) {
            case "phaseloop" -> reactorNettyOnALoop(HttpServers::promised);
            case "no-promise" -> reactorNettyOnALoop(loop -> Mono.just(ANSWER));
            case "hop" -> reactorNettyHoppingToALoop();
            case "reactor-netty" -> reactorNettyAlone();
            case "handler" -> handlerOnALoop();
            case "node" -> Server.ofNode("node/http-server.js");
            default -> throw new IllegalArgumentException("No server is called " + name);
        };
    }

    private static Server reactorNettyOnALoop(Function<PhaseLoop, Mono<String>> answer) {
        PhaseLoop loop = startLoop();
        return new Server(reactorNetty(NettyLoop.group(loop), () -> answer.apply(loop)), loop::close);
    }

    private static Server reactorNettyHoppingToALoop() {
        PhaseLoop loop = PhaseLoop.start();
        Contender.Netty netty = new Contender.Netty();
        return new Server(reactorNetty(netty.group, () -> promised(loop)), () -> {
            netty.close();
            loop.close();
        });
    }

    private static Server reactorNettyAlone() {
        Contender.Netty netty = new Contender.Netty();
        return new Server(reactorNetty(netty.group, () -> Mono.just(ANSWER)), netty::close);
    }

    private static Mono<String> promised(PhaseLoop loop) {
        return ReactorLoop.fromPromise(loop, () -> Promise.resolve(ANSWER));
    }

    private static int reactorNetty(EventLoopGroup group, Supplier<Mono<String>> answer) {
        return HttpServer.create()
                .runOn(group)
                .host(Server.HOST)
                .handle((request, response) -> response.sendString(answer.get()))
                .bindNow()
                .port();
    }

    private static Server handlerOnALoop() {
        PhaseLoop loop = startLoop();
        Channel server = new ServerBootstrap()
                .group(NettyLoop.group(loop))
                .channel(NioServerSocketChannel.class)
                .childHandler(new ChannelInitializer<>() {
                    @Override
                    protected void initChannel(Channel channel) {
                        channel.pipeline().addLast(new HttpServerCodec(), new Answerer());
                    }
                })
                .bind(Server.HOST, 0)
                .syncUninterruptibly()
                .channel();
        return new Server(((InetSocketAddress) server.localAddress()).getPort(), loop::close);
    }

    private static PhaseLoop startLoop() {
        return PhaseLoop.builder().threadFactory(NettyLoop.threadFactory()).start();
    }

    private static final class Answerer extends SimpleChannelInboundHandler<Object> {
        @Override
        protected void channelRead0(ChannelHandlerContext context, Object part) {
            if (!(part instanceof LastHttpContent)) {
                return;
            }
            Promise.resolve(ANSWER).thenAccept(text -> {
                FullHttpResponse response = new DefaultFullHttpResponse(
                        HttpVersion.HTTP_1_1, HttpResponseStatus.OK, ByteBufUtil.writeUtf8(context.alloc(), text));
                response.headers()
                        .setInt(
                                HttpHeaderNames.CONTENT_LENGTH,
                                response.content().readableBytes());
                var unused = context.writeAndFlush(response, context.voidPromise());
            });
        }
    }
}
