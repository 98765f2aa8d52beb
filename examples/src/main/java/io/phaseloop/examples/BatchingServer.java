package io.phaseloop.examples;

import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpHeaderValues;
import io.phaseloop.PhaseLoop;
import io.phaseloop.Promise;
import io.phaseloop.function.CheckedFunction;
import io.phaseloop.reactor.ReactorLoop;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.netty.DisposableServer;
import reactor.netty.http.client.HttpClient;
import reactor.netty.http.server.HttpServer;

/**
 * A Reactor Netty server whose handlers leave Netty's threads for one loop, where a {@link DataLoader} turns concurrent
 * requests into one query. The loader needs no lock, because only the loop touches it.
 */
public final class BatchingServer implements AutoCloseable {
    private static final String LOOPBACK = "127.0.0.1";

    private final PhaseLoop loop;
    private final DataLoader<String, String> users;
    private final DisposableServer server;

    /** What the requests of this iteration wait on. Loop thread only. */
    private @Nullable Promise<@Nullable Void> gate;

    /** Serves {@code GET /users/ID} on a free loopback port. {@code query} is called on the loop. */
    public BatchingServer(PhaseLoop loop, CheckedFunction<List<String>, Promise<List<String>>> query) {
        this.loop = loop;
        this.users = loop.submit(() -> Promise.resolve(DataLoader.of(query).withoutCache()))
                .join();
        this.server = HttpServer.create()
                .host(LOOPBACK)
                .route(routes -> routes.get(
                        "/users/{id}",
                        (request, response) -> response.header(
                                        HttpHeaderNames.CONTENT_TYPE, HttpHeaderValues.TEXT_PLAIN)
                                .sendString(user(Objects.requireNonNull(request.param("id"))))))
                .bindNow();
    }

    /**
     * Each request arrives in a poll callback of its own, and the loader's batch would leave in the drain after it. So
     * requests wait for the check phase, by which time all that arrived in this iteration are there, and load together.
     */
    private Mono<String> user(String id) {
        return ReactorLoop.fromPromise(loop, () -> nextCheckPhase().thenCompose(reached -> users.load(id)));
    }

    private Promise<@Nullable Void> nextCheckPhase() {
        if (gate == null) {
            gate = loop.immediate().thenRun(() -> gate = null);
        }
        return gate;
    }

    /** Sends this server a real request. */
    public Mono<String> get(String id) {
        return HttpClient.newConnection()
                .host(LOOPBACK)
                .port(server.port())
                .get()
                .uri("/users/" + id)
                .responseSingle((response, body) ->
                        body.asString().defaultIfEmpty(response.status().toString()));
    }

    @Override
    public void close() {
        server.disposeNow();
    }

    /** Sends twenty requests at once, and prints the queries that they became. */
    public static void main(String[] args) {
        try (PhaseLoop loop = PhaseLoop.start();
                BatchingServer server = new BatchingServer(loop, ids -> {
                    System.out.println("query for " + ids);
                    return loop.sleep(20)
                            .then(slept -> ids.stream().map(id -> "user " + id).toList());
                })) {
            Long answers = Flux.range(1, 20)
                    .flatMap(id -> server.get(id.toString()))
                    .count()
                    .block();
            System.out.println(answers + " answers");
        }
    }
}
