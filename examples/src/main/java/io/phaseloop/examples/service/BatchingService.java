package io.phaseloop.examples.service;

import io.netty.handler.codec.http.HttpResponseStatus;
import io.phaseloop.PhaseLoop;
import io.phaseloop.Promise;
import io.phaseloop.micrometer.MicrometerContext;
import io.phaseloop.netty.LoopGroup;
import io.phaseloop.netty.NettyLoop;
import io.phaseloop.reactor.ReactorLoop;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.time.Duration;
import java.util.Objects;
import java.util.UUID;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.MDC;
import org.slf4j.MDC.MDCCloseable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.netty.DisposableServer;
import reactor.netty.http.client.HttpClient;
import reactor.netty.http.server.HttpServer;
import reactor.netty.http.server.HttpServerRequest;
import reactor.netty.http.server.HttpServerResponse;

/**
 * Serves {@code GET /users/ID}, and turns concurrent requests into one call of an upstream {@link Directory}. The server,
 * the batching and the client share one loop, so a request never changes threads and nothing needs a lock.
 */
public final class BatchingService implements AutoCloseable {
    static final String LOOPBACK = "127.0.0.1";
    static final String REQUEST_HEADER = "X-Request-Id";
    static final String REQUEST_KEY = "request";

    private static final Logger log = LoggerFactory.getLogger(BatchingService.class);

    final PhaseLoop loop;
    private final UserBatcher users;
    private final DisposableServer server;

    /** Listens on a free loopback port. */
    public BatchingService(SocketAddress directory) {
        // snippet
        loop = PhaseLoop.builder()
                .threadFactory(NettyLoop.threadFactory())
                .contextCarrier(MicrometerContext.carrier())
                .start();
        LoopGroup group = NettyLoop.group(loop);
        HttpClient upstream =
                HttpClient.create().runOn(group).remoteAddress(() -> directory).responseTimeout(Duration.ofSeconds(30));
        users = new UserBatcher(loop, upstream);
        server = HttpServer.create()
                .runOn(group)
                .host(LOOPBACK)
                .route(routes -> routes.get("/users/{id}", this::serve))
                .bindNow();
        // end snippet
    }

    private Mono<Void> serve(HttpServerRequest request, HttpServerResponse response) {
        String userId = Objects.requireNonNull(request.param("id"));
        String requestId = Objects.requireNonNullElseGet(
                request.requestHeaders().get(REQUEST_HEADER),
                () -> UUID.randomUUID().toString());
        // snippet
        return ReactorLoop.fromPromise(loop, () -> answer(requestId, userId))
                .flatMap(answer -> response.status(answer.status())
                        .keepAlive(request.isKeepAlive() && !loop.isShutdown())
                        .sendString(Mono.just(answer.text()))
                        .then());
        // end snippet
    }

    // snippet
    private Promise<Answer> answer(String requestId, String userId) {
        MDCCloseable inRequest = MDC.putCloseable(REQUEST_KEY, requestId);
        try (inRequest) {
            if (!userId.matches("\\d+")) {
                return Promise.resolve(new Answer(HttpResponseStatus.BAD_REQUEST, "A user's id is a number."));
            }
            log.info("wants user {}", userId);
            return users.load(userId)
                    .then(name -> {
                        log.info("found {}", name);
                        return new Answer(HttpResponseStatus.OK, name);
                    })
                    .catching(failure -> {
                        log.warn("failed: {}", failure.toString());
                        return new Answer(HttpResponseStatus.BAD_GATEWAY, "The directory did not answer.");
                    });
        }
    }
    // end snippet

    private record Answer(HttpResponseStatus status, String text) {}

    /** Where the service listens. */
    public InetSocketAddress address() {
        return (InetSocketAddress) server.address();
    }

    /** Stops listening, answers the requests that it has accepted, and then closes its connections. */
    @Override
    public void close() {
        loop.close();
    }

    /** Sends the service twenty requests at once. Its log shows the batches that they became. */
    public static void main(String[] args) {
        try (Directory directory = new Directory(ids -> {});
                BatchingService service = new BatchingService(directory.address())) {
            HttpClient client = HttpClient.newConnection().remoteAddress(service::address);
            Long answers = Flux.range(1, 20)
                    .flatMap(id -> client.headers(headers -> headers.set(REQUEST_HEADER, "r" + id))
                            .get()
                            .uri("/users/" + id)
                            .responseSingle((response, body) -> body.asString()))
                    .filter(name -> name.startsWith("user "))
                    .count()
                    .block();
            System.out.println(answers + " answers");
        }
    }
}
