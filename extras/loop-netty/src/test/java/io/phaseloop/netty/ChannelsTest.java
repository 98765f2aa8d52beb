package io.phaseloop.netty;

import static io.phaseloop.netty.Loopback.dial;
import static io.phaseloop.netty.Loopback.listen;
import static io.phaseloop.netty.Loopback.onInactive;
import static io.phaseloop.netty.Loopback.onRead;
import static io.phaseloop.netty.Loopback.startLoop;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.EventLoop;
import io.netty.channel.local.LocalChannel;
import io.netty.channel.socket.nio.NioSocketChannel;
import io.netty.util.ReferenceCountUtil;
import io.phaseloop.AsyncLocal;
import io.phaseloop.PhaseLoop;
import io.phaseloop.Promise;
import java.io.OutputStream;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(NoLeaks.class)
@SuppressWarnings("FutureReturnValueIgnored")
class ChannelsTest {
    private final List<String> log = new CopyOnWriteArrayList<>();

    @Test
    void readRunsInThePollPhaseWithTheDrainAfterIt() throws Exception {
        try (PhaseLoop loop = startLoop();
                Socket client = dial(listen(
                        NettyLoop.group(loop),
                        channel -> channel.pipeline().addLast(onRead((context, message) -> {
                            log.add("read in " + loop.phase());
                            loop.setImmediate(() -> {
                                log.add("immediate");
                                context.writeAndFlush(message);
                            });
                            context.executor().execute(() -> log.add("task"));
                            Promise.resolve(1).thenRun(() -> log.add("microtask"));
                            loop.nextTick(() -> log.add("tick"));
                        }))))) {
            client.getOutputStream().write(7);
            assertThat(client.getInputStream().read()).isEqualTo(7);
        }
        assertThat(log).containsExactly("read in POLL", "tick", "microtask", "task", "immediate");
    }

    @Test
    void connectionsGoToTheLoopsInTurnAndStayThere() throws Exception {
        try (PhaseLoop first = startLoop();
                PhaseLoop second = startLoop()) {
            Channel server = listen(
                    NettyLoop.group(first, second),
                    channel -> channel.pipeline().addLast(onRead((context, message) -> {
                        log.add(first.inLoop() ? "first" : second.inLoop() ? "second" : "neither");
                        context.writeAndFlush(message);
                    })));
            for (int connection = 0; connection < 2; connection++) {
                try (Socket client = dial(server)) {
                    for (int message = 0; message < 2; message++) {
                        client.getOutputStream().write(message);
                        assertThat(client.getInputStream().read()).isEqualTo(message);
                    }
                }
            }
        }
        assertThat(log).containsExactly("second", "second", "first", "first");
    }

    @Test
    void channelKeepsNoValuesOfTheRequestThatOpenedIt() throws Exception {
        AsyncLocal<String> request = new AsyncLocal<>();
        CompletableFuture<String> seen = new CompletableFuture<>();
        try (PhaseLoop loop = startLoop()) {
            LoopGroup group = NettyLoop.group(loop);
            Channel server = listen(group, channel -> channel.writeAndFlush(Unpooled.copyInt(1)));
            loop.execute(() -> request.run(
                    "opener",
                    () -> Loopback.connect(group, server.localAddress(), onRead((context, message) -> {
                        ReferenceCountUtil.release(message);
                        seen.complete(request.get());
                    }))));
            assertThat(seen.get()).isNull();
        }
    }

    @Test
    void openChannelKeepsARunAlive() {
        PhaseLoop.run(loop -> {
            Channel server = Loopback.bind(NettyLoop.group(loop), channel -> {}).channel();
            loop.setTimeout(
                            () -> {
                                log.add("still running");
                                server.close();
                            },
                            20)
                    .unref();
        });
        assertThat(log).containsExactly("still running");
    }

    @Test
    void runEndsOverAnUnreferencedGroupAndItsChannelsHearOfIt() {
        List<Channel> channels = new ArrayList<>();
        try (PhaseLoop elsewhere = startLoop()) {
            Channel server = listen(NettyLoop.group(elsewhere), channel -> {});
            PhaseLoop.run(loop -> {
                LoopGroup group = NettyLoop.group(loop);
                Loopback.connect(group, server.localAddress(), onInactive(() -> log.add("inactive")))
                        .addListener(connected -> group.unref());
                channels.add(Loopback.bind(group, channel -> {}).channel());
            });
        }
        assertThat(log).containsExactly("inactive");
        assertThat(channels.get(0).closeFuture().isDone()).isTrue();
    }

    @Test
    void unreferencedChannelStillFinishesItsConnectAndItsWrite() throws Exception {
        int size = 16 << 20;
        try (ServerSocket peer = new ServerSocket(0, 1, Loopback.ANY_PORT.getAddress())) {
            FutureTask<Long> received = new FutureTask<>(() -> {
                try (Socket socket = peer.accept()) {
                    return socket.getInputStream().transferTo(OutputStream.nullOutputStream());
                }
            });
            new Thread(received).start();
            PhaseLoop.run(loop -> {
                ChannelFuture connected = Loopback.connect(
                        NettyLoop.group(loop).unref(), peer.getLocalSocketAddress(), onInactive(() -> {}));
                connected.addListener(
                        done -> connected.channel().writeAndFlush(Unpooled.wrappedBuffer(new byte[size])));
            });
            assertThat(received.get()).isEqualTo(size);
        }
    }

    @Test
    void oneChannelMayDifferFromItsGroup() {
        PhaseLoop.run(loop -> {
            LoopGroup group = NettyLoop.group(loop).unref();
            Channel server = Loopback.bind(group, channel -> {}).channel();
            assertThat(loop.activeResources()).isEmpty();
            NettyLoop.ref(server);
            assertThat(loop.activeResources()).singleElement().asString().contains("Netty channel");
            NettyLoop.unref(server);
            group.ref();
            assertThat(loop.activeResources()).isEmpty();
        });
    }

    @Test
    void channelMayMoveToAnotherLoop() throws Exception {
        try (PhaseLoop first = startLoop();
                PhaseLoop second = startLoop()) {
            CompletableFuture<Channel> accepted = new CompletableFuture<>();
            try (Socket client = dial(listen(NettyLoop.group(first), accepted::complete))) {
                Channel channel = accepted.get();
                channel.deregister().sync();
                EventLoop target = NettyLoop.group(second).next();
                target.register(channel).sync();
                channel.pipeline().addLast(onRead((context, message) -> {
                    log.add("on the second: " + second.inLoop());
                    context.writeAndFlush(message);
                }));
                // A handler that another thread adds is passed over until a task has announced it.
                target.submit(() -> {}).sync();
                client.getOutputStream().write(7);
                assertThat(client.getInputStream().read()).isEqualTo(7);
            }
        }
        assertThat(log).containsExactly("on the second: true");
    }

    @Test
    void channelOfAnotherTransportIsRefusedWithTheRemedy() {
        PhaseLoop.run(loop -> {
            EventLoop executor = NettyLoop.group(loop).next();
            assertThat(executor.register(new LocalChannel()).cause())
                    .hasMessageContaining("only NIO channels")
                    .hasMessageContaining("native transport");
        });
    }

    @Test
    void unrefOfAChannelThatIsNotOnALoopIsAnError() {
        Channel channel = new NioSocketChannel();
        assertThatIllegalArgumentException()
                .isThrownBy(() -> NettyLoop.unref(channel))
                .withMessageContaining("not registered");
        channel.unsafe().closeForcibly();
    }
}
