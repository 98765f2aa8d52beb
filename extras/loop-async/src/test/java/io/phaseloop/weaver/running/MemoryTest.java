package io.phaseloop.weaver.running;

import static io.phaseloop.Async.async;
import static io.phaseloop.Async.await;
import static io.phaseloop.Async.forAwait;
import static io.phaseloop.Async.generator;
import static org.assertj.core.api.Assertions.assertThat;

import io.phaseloop.PhaseLoop;
import io.phaseloop.Promise;
import io.phaseloop.Resolvers;
import io.phaseloop.async.AsyncGenerator;
import io.phaseloop.weaver.support.ChildJvm;
import java.lang.ref.WeakReference;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MemoryTest extends OnLoop {
    private final List<WeakReference<Object>> watched = new ArrayList<>();
    private final List<Object> kept = new ArrayList<>();

    @Test
    void fiveMillionTurnsFitIn32Megabytes(@TempDir Path folder) throws Exception {
        String path = System.getProperty("java.class.path");

        assertThat(ChildJvm.run(folder, "-Xmx32m", "-cp", path, LongLoops.class.getName()))
                .isEqualTo("5000000 turns, 5000000 values");
    }

    @Test
    void abandonedFunctionIsGarbageThoughItsPromiseIsKept() {
        run(loop -> {
            kept.add(async(() -> {
                byte[] local = newBuffer();
                await(Promise.withResolvers().promise());
                return local.length;
            }));
            loop.setImmediate(this::logSurvivors);
        });
        assertThat(log).containsExactly("[false]");
        assertThat(kept).singleElement().hasToString("Promise { <pending> }");
    }

    @Test
    void waitingFunctionKeepsOnlyWhatItWillUse() {
        run(loop -> {
            Resolvers<String> gate = Promise.withResolvers();
            waitWith(newBuffer(), gate.promise());
            loop.setImmediate(() -> {
                logSurvivors();
                gate.resolve("open");
            });
        });
        assertThat(log).containsExactly("[false, false, false, true]", "3");
    }

    private void waitWith(byte[] captured, Promise<String> gate) {
        async(() -> {
            byte[] dead = newBuffer();
            byte[] awaited = await(Promise.resolve(newBuffer()));
            byte[] live = newBuffer();
            await(null);
            int used = captured.length * dead.length + awaited.length;
            await(gate);
            log.add(String.valueOf(used + live.length));
        });
    }

    @Test
    void generatorThatHasEndedKeepsNothing() {
        run(loop -> async(() -> {
            AsyncGenerator<Integer> unstarted = lengthOf(newBuffer());
            AsyncGenerator<Integer> suspended = lengthOf(newBuffer());
            await(unstarted.close());
            await(suspended.next());
            await(suspended.close());
            kept.addAll(List.of(unstarted, suspended));
            logSurvivors();
        }));
        assertThat(log).containsExactly("[false, false]");
    }

    private static AsyncGenerator<Integer> lengthOf(byte[] buffer) {
        return generator(out -> {
            out.yield(0);
            out.yield(buffer.length);
        });
    }

    private byte[] newBuffer() {
        byte[] buffer = new byte[1];
        watched.add(new WeakReference<>(buffer));
        return buffer;
    }

    private void logSurvivors() {
        System.gc();
        log.add(watched.stream().map(each -> !each.refersTo(null)).toList().toString());
    }

    static final class LongLoops {
        private static final int TURNS = 5_000_000;

        private LongLoops() {}

        public static void main(String[] args) {
            // On a busy machine the watchdog would print its warning among the results.
            PhaseLoop.builder()
                    .stallThreshold(Duration.ofHours(1))
                    .run(loop -> async(() -> {
                        int turns = 0;
                        while (turns < TURNS) {
                            turns += await(async(() -> await(Promise.resolve(1))));
                        }
                        AsyncGenerator<Integer> ones = generator(out -> {
                            for (int i = 0; i < TURNS; i++) {
                                out.yield(1);
                            }
                        });
                        int values = 0;
                        for (int one : forAwait(ones)) {
                            values += one;
                        }
                        System.out.println(turns + " turns, " + values + " values");
                    }));
        }
    }
}
