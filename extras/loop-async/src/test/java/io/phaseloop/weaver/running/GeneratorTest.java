package io.phaseloop.weaver.running;

import static io.phaseloop.Async.async;
import static io.phaseloop.Async.await;
import static io.phaseloop.Async.forAwait;
import static io.phaseloop.Async.generator;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.phaseloop.Async;
import io.phaseloop.AsyncLocal;
import io.phaseloop.async.AsyncGenerator;
import io.phaseloop.async.AsyncIterator;
import io.phaseloop.async.Next;
import java.io.IOException;
import org.junit.jupiter.api.Test;

/** What has no twin in JavaScript. The random programs cover the order and the control flow. */
class GeneratorTest extends OnLoop {
    @Test
    void failureToCloseIsSuppressedByTheFailureThatLeftTheLoop() {
        assertThatThrownBy(() -> run(loop -> async(() -> {
                    for (int value : forAwait(failingToClose())) {
                        throw new IllegalStateException("body " + value);
                    }
                })))
                .hasMessage("body 1")
                .hasSuppressedException(new IOException("close"));
    }

    @Test
    void nullIsAValue() {
        run(loop -> async(() -> {
            for (String value : forAwait(Async.<String>generator(out -> out.yield(null)))) {
                log.add(value);
            }
        }));
        assertThat(log).containsExactly((String) null);
    }

    @Test
    void bodyThatNeverYieldsRunsAtTheFirstRequest() {
        run(loop -> {
            AsyncIterator<String> empty = generator(out -> log.add("ran"));
            log.add("made");
            empty.next().thenAccept(next -> log.add(next.toString()));
        });
        assertThat(log).containsExactly("made", "ran", "Next { <end> }");
        assertThatThrownBy(Next.end()::value).hasMessageContaining("Check done() first");
    }

    @Test
    void bodyGoesOnWithTheValuesOfWhoeverAsks() {
        AsyncLocal<String> request = new AsyncLocal<>();
        run(loop -> async(() -> {
            AsyncGenerator<String> values = generator(out -> {
                while (true) {
                    await(loop.sleep(1));
                    out.yield(request.get());
                }
            });
            log.add(await(request.call("a", values::next)).value());
            log.add(await(request.call("b", values::next)).value());
        }));
        assertThat(log).containsExactly("a", "b");
    }

    @Test
    void yielderOfAnOuterGeneratorIsRefused() {
        assertThatThrownBy(() -> run(loop -> Async.<String>generator(
                                outer -> outer.yieldAll(Async.<String>generator(inner -> outer.yield("wrong"))))
                        .next()))
                .hasMessageContaining("another generator's yielder");
    }

    @Test
    void generatorBelongsToItsLoopsThread() {
        run(loop -> {
            AsyncGenerator<String> values = generator(out -> out.yield("value"));
            loop.offload(() -> values.next().toString()).catchingAccept(reason -> log.add(reason.getMessage()));
        });
        assertThat(log).singleElement().asString().startsWith("next() was called on thread");
    }

    @SuppressWarnings("try")
    private static AsyncGenerator<Integer> failingToClose() {
        return generator(out -> {
            try (AutoCloseable resource = () -> {
                throw new IOException("close");
            }) {
                out.yield(1);
            }
        });
    }
}
