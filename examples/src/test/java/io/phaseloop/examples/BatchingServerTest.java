package io.phaseloop.examples;

import static org.assertj.core.api.Assertions.assertThat;

import io.phaseloop.PhaseLoop;
import io.phaseloop.Promise;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import reactor.core.publisher.Flux;

class BatchingServerTest {
    @Test
    void requestsThatArriveTogetherShareOneQueryOnTheLoop() {
        List<String> ids = List.of("a", "b", "c", "d", "e", "f");
        List<List<String>> queries = new CopyOnWriteArrayList<>();
        try (PhaseLoop loop = PhaseLoop.start();
                BatchingServer server = new BatchingServer(loop, batch -> {
                    queries.add(batch);
                    return Promise.resolve(
                            batch.stream().map(id -> id + " in " + loop.phase()).toList());
                })) {
            holdUntilWaiting(loop, ids.size());
            List<String> answers = Flux.fromIterable(ids)
                    .flatMapSequential(server::get)
                    .collectList()
                    .block();

            assertThat(answers)
                    .isEqualTo(ids.stream().map(id -> id + " in NEXT_TICK").toList());
            assertThat(queries).hasSize(1);
            assertThat(queries.get(0)).containsExactlyInAnyOrderElementsOf(ids);
        }
    }

    @Test
    void failedQueryIsAServerError() {
        try (PhaseLoop loop = PhaseLoop.start();
                BatchingServer server = new BatchingServer(loop, batch -> Promise.reject(new IOException("down")))) {
            assertThat(server.get("a").block()).startsWith("500");
        }
    }

    @Test
    void mainAnswersEveryRequest() throws Exception {
        assertThat(Printed.by(() -> BatchingServer.main(new String[0]))).last().isEqualTo("20 answers");
    }

    /** Keeps the loop busy until the handlers have all handed it their work. */
    private static void holdUntilWaiting(PhaseLoop loop, int requests) {
        CompletableFuture<Void> holding = new CompletableFuture<>();
        loop.execute(() -> {
            holding.complete(null);
            while (loop.metrics().inboxDepth() < requests && !loop.isShutdown()) {
                Thread.onSpinWait();
            }
        });
        holding.join();
    }
}
