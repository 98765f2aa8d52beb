package io.phaseloop.netty;

import static io.phaseloop.netty.Loopback.dial;
import static io.phaseloop.netty.Loopback.listen;
import static io.phaseloop.netty.Loopback.onInactive;
import static io.phaseloop.netty.Loopback.onRead;
import static io.phaseloop.netty.Loopback.startLoop;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.netty.buffer.ByteBufUtil;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelOutboundHandlerAdapter;
import io.netty.channel.ChannelPromise;
import io.netty.handler.stream.ChunkedStream;
import io.netty.handler.stream.ChunkedWriteHandler;
import io.phaseloop.PhaseLoop;
import io.phaseloop.Promise;
import java.io.ByteArrayInputStream;
import java.io.OutputStream;
import java.net.Socket;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.RejectedExecutionException;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(NoLeaks.class)
@SuppressWarnings("FutureReturnValueIgnored")
class ClosingTest {
    private static final int MORE_THAN_A_SOCKET_HOLDS = 16 << 20;

    private final CompletableFuture<Channel> accepted = new CompletableFuture<>();

    @Test
    void closingLoopStopsListeningAndServesItsConnectionsWhileACallIsOpen() throws Exception {
        CompletableFuture<Void> release = new CompletableFuture<>();
        try (PhaseLoop loop = startLoop()) {
            LoopGroup group = NettyLoop.group(loop);
            Channel server = listen(
                    group, accept(channel -> channel.pipeline().addLast(onRead(ChannelHandlerContext::writeAndFlush))));
            try (Socket client = dial(server)) {
                accepted.get();
                loop.submit(() -> loop.offload(release::join));
                loop.shutdown();
                server.closeFuture().sync();

                client.getOutputStream().write(7);
                assertThat(client.getInputStream().read()).isEqualTo(7);
                assertThat(group.isShuttingDown()).isFalse();
                assertThat(Loopback.bind(group, channel -> {}).await().cause())
                        .isInstanceOf(RejectedExecutionException.class);
                release.complete(null);
                assertThat(client.getInputStream().read()).isEqualTo(-1);
            }
        }
    }

    @Test
    void cutSendsAllThatWasWrittenEvenWithInputUnread() throws Exception {
        try (PhaseLoop loop = startLoop();
                Socket client = dial(listen(NettyLoop.group(loop), accept(channel -> {
                    channel.config().setAutoRead(false);
                    channel.write(channel.alloc().buffer().writeZero(MORE_THAN_A_SOCKET_HOLDS));
                })))) {
            client.getOutputStream().write(new byte[100]);
            accepted.get();
            loop.shutdown();
            assertThat(countToEnd(client)).isEqualTo(MORE_THAN_A_SOCKET_HOLDS);
        }
    }

    @Test
    void cutSendsWhatAHandlerStillHolds() throws Exception {
        try (PhaseLoop loop = startLoop();
                Socket client = dial(listen(
                        NettyLoop.group(loop),
                        accept(channel -> channel.pipeline()
                                .addLast(new ChunkedWriteHandler())
                                .write(new ChunkedStream(
                                        new ByteArrayInputStream(new byte[MORE_THAN_A_SOCKET_HOLDS]), 1 << 18)))))) {
            accepted.get();
            loop.shutdown();
            assertThat(countToEnd(client)).isEqualTo(MORE_THAN_A_SOCKET_HOLDS);
        }
    }

    @Test
    void cutClosesThroughThePipelineAfterFailedWaitsHaveAnswered() throws Exception {
        CountDownLatch inactive = new CountDownLatch(1);
        try (PhaseLoop loop = startLoop();
                Socket client = dial(listen(NettyLoop.group(loop), accept(channel -> {
                    channel.pipeline().addLast(onInactive(inactive::countDown), new ChannelOutboundHandlerAdapter() {
                        @Override
                        public void close(ChannelHandlerContext context, ChannelPromise promise) {
                            say(channel, "goodbye");
                            context.close(promise);
                        }
                    });
                    loop.sleep(Duration.ofHours(1)).catchingAccept(closed -> say(channel, "sorry, "));
                })))) {
            accepted.get();
            loop.shutdown();
            loop.terminated().toCompletableFuture().get();
            assertThat(inactive.getCount()).isZero();
            assertThat(client.getInputStream()).hasContent("sorry, goodbye");
        }
    }

    @Test
    void pipelineThatSwallowsTheCloseDoesNotHoldTheLoop() throws Exception {
        try (PhaseLoop loop = startLoop();
                Socket client = dial(listen(
                        NettyLoop.group(loop),
                        accept(channel -> channel.pipeline().addLast(new ChannelOutboundHandlerAdapter() {
                            @Override
                            public void close(ChannelHandlerContext context, ChannelPromise promise) {}
                        }))))) {
            accepted.get();
            loop.shutdown();
            loop.terminated().toCompletableFuture().get();
            assertThat(client.getInputStream().read()).isEqualTo(-1);
        }
    }

    @Test
    void shuttingTheGroupDownFlushesItsChannelsAndLeavesTheLoop() throws Exception {
        try (PhaseLoop loop = startLoop()) {
            LoopGroup group = NettyLoop.group(loop);
            Channel server = listen(
                    group,
                    accept(channel -> channel.write(channel.alloc().buffer().writeZero(MORE_THAN_A_SOCKET_HOLDS))));
            try (Socket client = dial(server)) {
                accepted.get();
                group.shutdownGracefully(0, 60, SECONDS);
                assertThat(countToEnd(client)).isEqualTo(MORE_THAN_A_SOCKET_HOLDS);
            }
            assertThat(group.awaitTermination(50, SECONDS)).isTrue();
            assertThat(server.isOpen()).isFalse();
            assertThat(loop.submit(() -> Promise.resolve("running")).get()).isEqualTo("running");
        }
    }

    @Test
    void peerThatNeverReadsFailsTheWriteAtTheEndOfTheGracePeriod() throws Exception {
        CompletableFuture<ChannelFuture> written = new CompletableFuture<>();
        try (PhaseLoop loop = PhaseLoop.builder()
                        .closeGracePeriod(Duration.ofMillis(100))
                        .start();
                Socket client = dial(listen(
                        NettyLoop.group(loop),
                        channel -> written.complete(
                                channel.write(channel.alloc().buffer().writeZero(MORE_THAN_A_SOCKET_HOLDS)))))) {
            ChannelFuture write = written.get();
            loop.shutdown();
            assertThat(write.await().isSuccess()).isFalse();
            assertThat(countToEnd(client)).isLessThan(MORE_THAN_A_SOCKET_HOLDS);
        }
    }

    @Test
    void abortedLoopStillTellsItsChannelsAndReleasesTheirBuffers() throws Exception {
        CountDownLatch inactive = new CountDownLatch(1);
        try (PhaseLoop elsewhere = startLoop()) {
            Channel server = listen(NettyLoop.group(elsewhere), channel -> say(channel, "hello"));
            assertThatThrownBy(() -> PhaseLoop.run(loop -> {
                        Channel client = Loopback.connect(
                                        NettyLoop.group(loop), server.localAddress(), onRead((context, message) -> {
                                            context.write(message);
                                            context.executor().execute(() -> say(context.channel(), "late"));
                                            loop.nextTick(() -> {
                                                throw new IllegalStateException("abort");
                                            });
                                        }))
                                .channel();
                        client.pipeline().addLast(onInactive(inactive::countDown));
                    }))
                    .hasMessage("abort");
        }
        assertThat(inactive.getCount()).isZero();
    }

    @Test
    void loopThatIsBlockedPastItsGracePeriodClosesItsChannelsWhenItComesBack() throws Exception {
        CompletableFuture<Void> release = new CompletableFuture<>();
        PhaseLoop loop =
                PhaseLoop.builder().closeGracePeriod(Duration.ofMillis(20)).start();
        LoopGroup group = NettyLoop.group(loop);
        Channel server = listen(group, channel -> {});
        CountDownLatch blocked = new CountDownLatch(1);
        group.execute(() -> {
            blocked.countDown();
            release.join();
        });
        var waiting = group.submit(() -> {});
        blocked.await();
        loop.close();
        assertThat(group.isTerminated()).isTrue();
        assertThat(waiting.isCancelled()).isTrue();
        release.complete(null);
        assertThat(server.closeFuture().await(50, SECONDS)).isTrue();
    }

    private Consumer<Channel> accept(Consumer<Channel> setUp) {
        return setUp.andThen(accepted::complete);
    }

    private static void say(Channel channel, String text) {
        channel.writeAndFlush(ByteBufUtil.writeUtf8(channel.alloc(), text));
    }

    private static long countToEnd(Socket client) throws Exception {
        return client.getInputStream().transferTo(OutputStream.nullOutputStream());
    }
}
