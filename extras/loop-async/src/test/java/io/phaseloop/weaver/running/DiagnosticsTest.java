package io.phaseloop.weaver.running;

import static io.phaseloop.Async.async;
import static io.phaseloop.Async.asyncCompose;
import static io.phaseloop.Async.await;
import static io.phaseloop.Async.forAwait;
import static io.phaseloop.Async.generator;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.phaseloop.PhaseLoop;
import io.phaseloop.Promise;
import io.phaseloop.async.AsyncGenerator;
import io.phaseloop.diagnostics.TraceRecorder;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.logging.Logger;
import java.util.logging.SimpleFormatter;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class DiagnosticsTest extends OnLoop {
    private final List<Integer> lines = new ArrayList<>();

    @Test
    void failureNamesTheFunctionsThatAwaitedItWithTheirLines() {
        Throwable failure = catchThrowable(() -> run(loop -> handle()));

        assertThat(failure.getStackTrace()[0].getLineNumber()).isEqualTo(lines.get(3));
        assertThat(asyncFrames(failure))
                .containsExactly(
                        frame("rows", lines.get(1)), frame("load", lines.get(0)), frame("handle", lines.get(2)));
    }

    @Test
    void functionThatCatchesAFailureSeesItsOwnCallersInIt() {
        run(loop -> async(() -> await(Promise.all(asyncCompose(this::logFailure).thenRun(() -> {})))));

        assertThat(log).hasSize(2);
        assertThat(log.get(0)).contains(".logFailure(");
        assertThat(log.get(1)).contains(".functionThatCatchesAFailureSeesItsOwnCallersInIt(");
    }

    @Test
    void failureThatIsAwaitedAgainAndAgainDoesNotGrow() {
        IOException shared = new IOException("shared");
        run(loop -> async(() -> {
            for (int i = 0; i < 100; i++) {
                try {
                    await(Promise.reject(shared));
                } catch (IOException e) {
                    log.add(e.getMessage());
                }
            }
        }));
        assertThat(log).hasSize(100);
        assertThat(asyncFrames(shared)).hasSize(1);
    }

    @Test
    void traceShowsEachAwaitAtItsLineAfterItsCause() {
        TraceRecorder recorder = new TraceRecorder();
        builder.listener(recorder);
        run(loop -> async(() -> {
            await(here(Promise.resolve()));
            await(here(Promise.resolve()));
        }));

        var awaits = recorder.trace().entries().stream()
                .filter(entry -> entry.origin().kind().equals("await"))
                .toList();
        assertThat(awaits).map(entry -> entry.origin().site().getLineNumber()).isEqualTo(lines);
        assertThat(awaits.get(1).origin().cause()).isEqualTo(awaits.get(0).serial());
    }

    @Test
    void watchdogNamesAFunctionWhoseAwaitsStarveTheLoop() {
        CompletableFuture<String> warning = new CompletableFuture<>();
        Logger logger = Logger.getLogger("io.phaseloop");
        logger.setFilter(record -> {
            warning.complete(new SimpleFormatter().format(record));
            return false;
        });
        try {
            PhaseLoop.builder()
                    .stallThreshold(Duration.ofMillis(20))
                    .run(loop -> async(() -> {
                        while (!warning.isDone()) {
                            await(null);
                        }
                    }));
        } finally {
            logger.setFilter(null);
        }
        assertThat(warning.join()).contains("DiagnosticsTest.java:");
    }

    private Promise<Void> handle() {
        return async(() -> {
            await(null);
            await(here(load()));
        });
    }

    private Promise<Void> logFailure() {
        return async(() -> {
            try {
                await(PhaseLoop.current().sleep(1).thenCompose(slept -> Promise.reject(new IOException("down"))));
            } catch (IOException e) {
                log.addAll(asyncFrames(e));
            }
        });
    }

    private Promise<Void> load() {
        return async(() -> {
            for (String row : forAwait(here(rows()))) {
                log.add(row);
            }
        });
    }

    private AsyncGenerator<String> rows() {
        return generator(out -> out.yield(await(here(query()))));
    }

    private Promise<String> query() {
        return async(() -> {
            await(PhaseLoop.current().sleep(1));
            throw here(new IOException("down"));
        });
    }

    /** Notes the caller's line. */
    private <T> T here(T value) {
        lines.add(new Throwable().getStackTrace()[1].getLineNumber());
        return value;
    }

    private static String frame(String method, int line) {
        return "async/" + DiagnosticsTest.class.getName() + "." + method + "(DiagnosticsTest.java:" + line + ")";
    }

    private static List<String> asyncFrames(Throwable failure) {
        return Stream.of(failure.getStackTrace())
                .map(String::valueOf)
                .filter(frame -> frame.startsWith("async/"))
                .toList();
    }
}
