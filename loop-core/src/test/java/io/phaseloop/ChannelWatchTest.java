package io.phaseloop;

import static java.nio.channels.SelectionKey.OP_READ;
import static java.nio.channels.SelectionKey.OP_WRITE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatNoException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.Pipe;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class ChannelWatchTest {
    private final List<String> log = new ArrayList<>();
    private final List<ChannelWatch> watches = new ArrayList<>();
    private final Pipe pipe = Pipe.open();

    ChannelWatchTest() throws IOException {}

    @AfterEach
    void closePipe() throws IOException {
        pipe.source().close();
        pipe.sink().close();
    }

    @Test
    void eachReadyChannelIsFollowedByTheDrain() {
        PhaseLoop.run(loop -> watchBothEnds(loop, () -> {
            log.add(loop.phase().name());
            loop.nextTick(() -> log.add("tick"));
            loop.setImmediate(() -> watches.forEach(ChannelWatch::cancel));
        }));
        assertThat(log).containsExactly("POLL", "tick", "POLL", "tick");
    }

    @Test
    void aWatchCancelledByAnEarlierCallbackIsNotCalled() {
        PhaseLoop.run(loop -> watchBothEnds(loop, () -> {
            log.add("ready");
            watches.forEach(ChannelWatch::cancel);
        }));
        assertThat(log).containsExactly("ready");
        assertThat(pipe.source().isOpen()).isTrue();
    }

    @Test
    void aChannelHasOneWatchAtATimeAndIsClosedWithTheLoop() {
        PhaseLoop.run(loop -> {
            ChannelWatch first = loop.watch(pipe.source(), OP_READ, ready -> {});
            assertThatThrownBy(() -> loop.watch(pipe.source(), OP_READ, ready -> {}))
                    .hasMessageContaining("already watched");
            first.cancel();
            loop.watch(pipe.source(), OP_READ, ready -> {}).unref();
        });
        assertThat(pipe.source().isOpen()).isFalse();
    }

    @Test
    void aCancelFromAnotherThreadWakesTheSelector() {
        PhaseLoop.run(loop -> {
            ChannelWatch watch = loop.watch(pipe.source(), OP_READ, ready -> {});
            loop.setImmediate(() -> {
                var unused = CompletableFuture.runAsync(watch::cancel);
            });
        });
        assertThat(pipe.source().isOpen()).isTrue();
    }

    @Test
    void aCallbackThatClosesItsChannelLetsTheLoopEnd() {
        PhaseLoop.run(loop -> loop.watch(
                pipe.sink(), OP_WRITE, ready -> assertThatNoException().isThrownBy(pipe.sink()::close)));
        assertThat(pipe.sink().isOpen()).isFalse();
    }

    @Test
    void aChannelClosedByAnotherCallbackLetsTheLoopEnd() {
        PhaseLoop.run(loop -> {
            loop.watch(pipe.source(), OP_READ, ready -> log.add("ready"));
            loop.setTimeout(() -> assertThatNoException().isThrownBy(pipe.source()::close), 1);
            loop.onBeforeExit(() -> log.add("registered " + pipe.source().isRegistered()));
        });
        assertThat(log).containsExactly("registered false");
    }

    @Test
    void aLoopThatNeverSleepsForgetsAClosedChannel() {
        PhaseLoop.builder().clock(new VirtualClock()).run(loop -> {
            loop.watch(pipe.source(), OP_READ, ready -> log.add("ready"));
            pipe.source().close();
            loop.setImmediate(() -> log.add("active " + loop.activeResources()));
        });
        assertThat(log).containsExactly("active []");
    }

    @Test
    void aChannelClosedByAnotherThreadLetsASleepingLoopEnd() {
        PhaseLoop.run(loop -> {
            loop.watch(pipe.source(), OP_READ, ready -> log.add("ready"));
            loop.onBeforeExit(() -> log.add("open " + pipe.source().isOpen()));
            CompletableFuture.delayedExecutor(50, TimeUnit.MILLISECONDS)
                    .execute(() -> assertThatNoException().isThrownBy(pipe.source()::close));
        });
        assertThat(log).containsExactly("open false");
    }

    private void watchBothEnds(PhaseLoop loop, Runnable onReady) throws IOException {
        pipe.sink().write(ByteBuffer.allocate(1));
        watches.add(loop.watch(pipe.source(), OP_READ, ready -> onReady.run()));
        watches.add(loop.watch(pipe.sink(), OP_WRITE, ready -> onReady.run()));
    }
}
