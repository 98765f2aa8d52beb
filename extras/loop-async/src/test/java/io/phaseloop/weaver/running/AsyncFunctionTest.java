package io.phaseloop.weaver.running;

import static io.phaseloop.Async.async;
import static io.phaseloop.Async.asyncCompose;
import static io.phaseloop.Async.await;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.phaseloop.AsyncLocal;
import io.phaseloop.LoopClosedException;
import io.phaseloop.PhaseLoop;
import io.phaseloop.Promise;
import io.phaseloop.async.AsyncBody;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class AsyncFunctionTest extends OnLoop {
    @Test
    void bodyStartsAtOnceAndGoesOnOneMicrotaskAfterASettledPromise() {
        run(loop -> {
            loop.queueMicrotask(() -> log.add("before"));
            async(() -> {
                log.add("start");
                log.add(await(Promise.resolve("value")));
            });
            loop.queueMicrotask(() -> log.add("after"));
            log.add("caller");
        });
        assertThat(log).containsExactly("start", "caller", "before", "value", "after");
    }

    @Test
    void checkedReasonIsCaughtByItsType() {
        run(loop -> async(() -> {
            try {
                await(Promise.reject(new IOException("down")));
            } catch (IOException e) {
                log.add(e.getMessage());
            }
        }));
        assertThat(log).containsExactly("down");
    }

    @Test
    void throwableThatIsAValueIsNotThrown() {
        run(loop -> async(
                () -> log.add(await(Promise.resolve(new IOException("kept"))).getMessage())));
        assertThat(log).containsExactly("kept");
    }

    @Test
    void bodyWithNoAwaitSettlesItsPromiseAtOnce() {
        run(loop -> {
            log.add(async(() -> "plain").toString());
            log.add(async(() -> {}).toString());
            async(() -> {
                        throw new IOException("thrown");
                    })
                    .catchingAccept(reason -> log.add(reason.getMessage()));
        });
        assertThat(log).containsExactly("Promise { plain }", "Promise { null }", "thrown");
    }

    @Test
    void bodyThatMustReturnAPromiseIsRejectedForNull() {
        assertThatThrownBy(() -> run(loop -> asyncCompose(() -> await(Promise.<Promise<String>>resolve()))))
                .hasMessageContaining("must return a promise returned null");
    }

    @Test
    void oneBodyRunsManyTimesAtOnceButNotAsAPlainFunction() {
        AsyncBody<Integer> body = () -> {
            int turn = log.size();
            log.add("start");
            await(null);
            return turn;
        };
        run(loop -> Promise.all(async(body), async(body)).thenAccept(turns -> log.add(turns.toString())));
        assertThat(log).containsExactly("start", "start", "[0, 1]");
        assertThatThrownBy(body::call).hasMessageContaining("Pass it to async()");
    }

    @Test
    void everyKindOfValueSurvivesAnAwait() {
        run(loop -> async(() -> {
            boolean yes = log.isEmpty();
            byte small = (byte) (log.size() - 1);
            char letter = (char) ('a' + log.size());
            float negativeZero = -0f * (log.size() + 1);
            double notANumber = 0.0 / log.size();
            long least = Long.MIN_VALUE + log.size();
            int[][] grid = {{7}};
            await(loop.sleep(1));
            log.add(List.of(yes, small, letter, negativeZero, notANumber, least, grid[0][0], await(Promise.resolve(1)))
                    .toString());
        }));
        assertThat(log).containsExactly("[true, -1, a, -0.0, NaN, -9223372036854775808, 7, 1]");
    }

    @Test
    void awaitWorksInTheArgumentsOfInnerAndAnonymousClassesAndInFieldInitializers() {
        class Holder {
            final Promise<String> field = async(() -> await(Promise.resolve("field")));
            final String text;

            Holder() {
                this.text = "none";
            }

            Holder(String text) {
                this.text = text;
            }
        }
        run(loop -> async(() -> {
            log.add(await(new Holder().field));
            log.add(new Holder(await(Promise.resolve("local"))).text);
            log.add(new Holder(await(Promise.resolve("anonymous"))) {}.text);
            if (await(Promise.<Object>resolve("pattern")) instanceof String text && await(Promise.resolve(true))) {
                log.add(text);
            }
        }));
        assertThat(log).containsExactly("field", "local", "anonymous", "pattern");
    }

    @Test
    void lockMayBeTakenBetweenAwaits() {
        run(loop -> async(() -> {
            try {
                synchronized (log) {
                    throw new IOException("locked");
                }
            } catch (IOException e) {
                log.add(await(Promise.resolve(e.getMessage())) + " " + Thread.holdsLock(log));
            }
        }));
        assertThat(log).containsExactly("locked false");
    }

    @Test
    void asyncLocalValuesFollowEachCall() {
        AsyncLocal<String> request = new AsyncLocal<>();
        run(loop -> {
            Promise<Void> shared = request.call("other", () -> loop.sleep(5));
            for (String name : List.of("a", "b")) {
                request.run(
                        name,
                        () -> async(() -> {
                            await(shared);
                            await(null);
                            log.add(request.get());
                        }));
            }
            async(() -> {
                await(shared);
                log.add("none " + request.get());
            });
        });
        assertThat(log).containsExactly("none null", "a", "b");
    }

    @Test
    void waitingFunctionDoesNotKeepTheLoopAlive() {
        run(loop -> async(() -> {
            log.add("waiting");
            await(Promise.withResolvers().promise());
            log.add("resumed");
        }));
        assertThat(log).containsExactly("waiting");
    }

    @Test
    void promiseOfAnotherLoopIsThrownAtItsAwait() throws Exception {
        try (PhaseLoop other = PhaseLoop.start()) {
            Promise<String> foreign =
                    other.call(() -> Promise.resolve("foreign")).get();
            run(loop -> async(() -> {
                try {
                    await(foreign);
                } catch (IllegalArgumentException e) {
                    log.add(e.getMessage());
                }
            }));
        }
        assertThat(log).singleElement().asString().contains("cannot be awaited on");
    }

    @Test
    void callOffALoopSaysSo() {
        assertThatThrownBy(() -> async(() -> await(null))).hasMessageContaining("async() needs a loop");
    }

    @Test
    void closingFinishesASubmittedFunction() throws Exception {
        CompletableFuture<String> result;
        try (PhaseLoop loop = PhaseLoop.start()) {
            result = loop.submit(() -> async(() -> {
                await(loop.immediate());
                return await(loop.offload(() -> "finished"));
            }));
        }
        assertThat(result.get()).isEqualTo("finished");
    }

    @Test
    void closingThrowsAtTheAwaitOfAWaitThatItCutsShort() {
        run(loop -> {
            async(() -> {
                try {
                    await(Promise.from(new CompletableFuture<String>()));
                } catch (LoopClosedException e) {
                    log.add("closed");
                } finally {
                    await(null);
                    log.add("cleaned up");
                }
            });
            loop.shutdownNow();
        });
        assertThat(log).containsExactly("closed", "cleaned up");
    }
}
