package io.phaseloop.weaver.running;

import static io.phaseloop.Async.async;
import static io.phaseloop.Async.await;
import static io.phaseloop.Async.forAwait;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.phaseloop.AbortController;
import io.phaseloop.AbortException;
import io.phaseloop.AbortSignal;
import io.phaseloop.LoopClosedException;
import io.phaseloop.PhaseLoop;
import io.phaseloop.events.Event;
import io.phaseloop.events.EventEmitter;
import java.io.IOException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Flow;
import java.util.concurrent.SubmissionPublisher;
import java.util.function.LongConsumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** For-await over events and publishers. */
class SourcesTest extends OnLoop {
    private static final Event<String> TEXT = Event.named("text");

    private Flow.Subscriber<? super String> subscriber;

    @Test
    void abortFailsAnEventLoopAfterTheValuesThatCameBeforeIt() {
        run(loop -> async(() -> {
            EventEmitter emitter = new EventEmitter();
            AbortController controller = new AbortController();
            var texts = emitter.on(TEXT, controller.signal());
            emitter.emit(TEXT, "early");
            controller.abort();
            emitter.emit(TEXT, "late");
            try {
                for (String text : forAwait(texts)) {
                    log.add(text);
                }
            } catch (AbortException e) {
                log.add("aborted, listening to " + emitter.eventNames());
            }
            assertThatThrownBy(() -> emitter.on(TEXT, AbortSignal.abort())).isInstanceOf(AbortException.class);
        }));
        assertThat(log).containsExactly("early", "aborted, listening to []");
    }

    @Test
    void closingFailsAnEventLoop() {
        run(loop -> {
            EventEmitter emitter = new EventEmitter();
            async(() -> {
                try {
                    for (String text : forAwait(emitter.on(TEXT))) {
                        log.add(text);
                    }
                } catch (LoopClosedException e) {
                    log.add("closed, listening to " + emitter.eventNames());
                }
            });
            loop.setTimeout(() -> emitter.emit(TEXT, "late"), 1000);
            loop.shutdown();
        });
        assertThat(log).containsExactly("closed, listening to []");
    }

    @Test
    void publisherIsAskedForOneValueATurnAndCancelledByABreak() {
        run(loop -> async(() -> {
            for (String text : forAwait(publisher(count -> subscriber.onNext("value")))) {
                log.add(text);
                if (log.size() > 2) {
                    break;
                }
            }
        }));
        assertThat(log).containsExactly("request 1", "value", "request 1", "value", "cancel");
    }

    @Test
    void publishersFailureIsThrownAfterItsValuesAndItIsNotCancelled() {
        assertThatThrownBy(() -> run(loop -> async(() -> {
                    for (String text : forAwait(publisher(count -> {
                        subscriber.onNext("value");
                        subscriber.onError(new IOException("down"));
                    }))) {
                        log.add(text);
                    }
                })))
                .hasMessage("down");
        assertThat(log).containsExactly("request 1", "value");
    }

    @Test
    void endOnTheLoopDoesNotOvertakeAValueFromAnotherThread() {
        run(loop -> async(() -> {
            for (String text : forAwait(publisher(count -> {
                CompletableFuture.runAsync(() -> subscriber.onNext("value")).join();
                subscriber.onComplete();
            }))) {
                log.add(text);
            }
        }));
        assertThat(log).containsExactly("request 1", "value");
    }

    @Test
    void publisherOnOtherThreadsKeepsTheLoopAliveUntilItEnds() {
        SubmissionPublisher<Integer> numbers = new SubmissionPublisher<>();
        PhaseLoop.run(loop -> {
            async(() -> {
                for (int number : forAwait(numbers)) {
                    log.add(number + " " + loop.inLoop());
                }
            });
            new Thread(() -> {
                        IntStream.range(0, 1000).forEach(numbers::submit);
                        numbers.close();
                    })
                    .start();
        });
        assertThat(log)
                .isEqualTo(IntStream.range(0, 1000).mapToObj(n -> n + " true").toList());
    }

    @Test
    void closingCancelsAPublisherAndFailsItsReader() {
        run(loop -> {
            async(() -> {
                try {
                    for (String text : forAwait(publisher(count -> {}))) {
                        log.add(text);
                    }
                } catch (LoopClosedException e) {
                    await(null);
                    log.add("closed");
                }
            });
            loop.shutdown();
        });
        assertThat(log).containsExactly("request 1", "cancel", "closed");
    }

    private Flow.Publisher<String> publisher(LongConsumer onRequest) {
        return newcomer -> {
            subscriber = newcomer;
            newcomer.onSubscribe(new Flow.Subscription() {
                @Override
                public void request(long count) {
                    log.add("request " + count);
                    onRequest.accept(count);
                }

                @Override
                public void cancel() {
                    log.add("cancel");
                }
            });
        };
    }
}
