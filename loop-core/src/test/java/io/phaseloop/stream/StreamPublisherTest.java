package io.phaseloop.stream;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.phaseloop.PhaseLoop;
import io.phaseloop.Promise;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Flow;
import org.junit.jupiter.api.Test;

class StreamPublisherTest {
    private final List<String> log = new CopyOnWriteArrayList<>();

    @Test
    void demandAloneDecidesWhatIsEmitted() {
        PhaseLoop.run(loop -> {
            Source source = new Source(loop);
            Recorder recorder = new Recorder(1);
            source.publisher().subscribe(recorder);
            source.resume();
            source.feed(1, 2, 3);
            source.pushEnd();
            loop.setImmediate(() -> {
                log.add("paused " + source.isPaused());
                recorder.subscription.request(2);
            });
        });
        assertThat(log).containsExactly("1", "paused true", "2", "3", "complete");
    }

    @Test
    void evenTinyChunksFillTheRoom() {
        PhaseLoop.run(loop -> {
            Source source = new Source(loop);
            int count = 0;
            for (; source.hasRoom(); count++) {
                source.feed(1);
            }
            assertThat(count).isBetween(1, 2048);
        });
    }

    @Test
    void aFailureWaitsForTheSubscriberAndIsNotUncaught() {
        PhaseLoop.run(loop -> {
            Source source = new Source(loop);
            Flow.Publisher<byte[]> publisher = source.publisher();
            source.destroy(new IOException("broken"));
            source.on(ByteStream.CLOSE, none -> publisher.subscribe(new Recorder(0)));
        });
        assertThat(log).containsExactly("IOException: broken");
    }

    @Test
    void aFailureAfterTheLastSignalIsNotSwallowed() {
        assertThatThrownBy(() -> PhaseLoop.run(loop -> {
                    Source source = new Source(loop);
                    source.publisher().subscribe(new Recorder(1));
                    source.pushEnd();
                    source.on(ByteStream.END, none -> source.destroy(new IOException("broken")));
                }))
                .hasMessage("broken");
        assertThat(log).containsExactly("complete");
    }

    @Test
    void destroyingBeforeTheEndIsAnErrorNotACompletion() {
        PhaseLoop.run(loop -> {
            Source source = new Source(loop);
            source.publisher().subscribe(new Recorder(1));
            source.destroy();
        });
        assertThat(log).containsExactly("IOException: source was destroyed before the end of its data.");
    }

    @Test
    void aSubscriberThatThrowsIsCancelled() {
        PhaseLoop.builder().onUncaughtException(e -> log.add(e.getMessage())).run(loop -> {
            Source source = new Source(loop);
            Recorder recorder = new Recorder(5);
            recorder.afterNext = () -> {
                throw new IllegalStateException("thrown");
            };
            source.publisher().subscribe(recorder);
            source.on(ByteStream.CLOSE, none -> log.add("close"));
            source.feed(1, 2);
        });
        assertThat(log).containsExactly("1", "thrown", "close");
    }

    @Test
    void theEndOfTheLoopIsAnErrorHoweverAndWheneverItComes() {
        List<Source> left = new ArrayList<>();
        PhaseLoop.run(loop -> new Source(loop).publisher().subscribe(new Recorder(1)));
        PhaseLoop.run(loop -> {
            new Source(loop).publisher().subscribe(new Recorder(1));
            loop.shutdown();
        });
        PhaseLoop.run(loop -> left.add(new Source(loop)));
        left.get(0).publisher().subscribe(new Recorder(1));
        assertThat(log).hasSize(3).allMatch(line -> line.startsWith("LoopClosedException"));
    }

    @Test
    void aForcedEndWaitsForABlockedOnNextBeforeSignalling() throws Exception {
        CompletableFuture<Void> entered = new CompletableFuture<>();
        CompletableFuture<Void> release = new CompletableFuture<>();
        Recorder recorder = new Recorder(1);
        recorder.afterNext = () -> {
            entered.complete(null);
            release.join();
        };
        try (PhaseLoop loop =
                PhaseLoop.builder().closeGracePeriod(Duration.ofMillis(1)).start()) {
            Source source = loop.submit(() -> Promise.resolve(new Source(loop))).get();
            loop.execute(() -> source.feed(1));
            source.publisher().subscribe(recorder);
            entered.get();
        }
        log.add("closed");
        release.complete(null);
        recorder.done.get();
        assertThat(log).hasSize(3).startsWith("1", "closed");
    }

    private static final class Source extends ByteStream {
        Source(PhaseLoop loop) {
            super(loop);
        }

        void feed(int... values) {
            for (int value : values) {
                push(new byte[] {(byte) value});
            }
        }

        @Override
        protected void pull() {}

        @Override
        protected void release(Throwable cause) {
            queueClose(() -> {});
        }

        @Override
        public String toString() {
            return "source";
        }
    }

    private final class Recorder implements Flow.Subscriber<byte[]> {
        final CompletableFuture<Void> done = new CompletableFuture<>();
        private final long initialDemand;
        Flow.Subscription subscription;
        Runnable afterNext = () -> {};

        Recorder(long initialDemand) {
            this.initialDemand = initialDemand;
        }

        @Override
        public void onSubscribe(Flow.Subscription given) {
            subscription = given;
            if (initialDemand > 0) {
                given.request(initialDemand);
            }
        }

        @Override
        public void onNext(byte[] chunk) {
            log.add(String.valueOf(chunk[0]));
            afterNext.run();
        }

        @Override
        public void onError(Throwable error) {
            log.add(error.getClass().getSimpleName() + ": " + error.getMessage());
            done.complete(null);
        }

        @Override
        public void onComplete() {
            log.add("complete");
        }
    }
}
