package io.phaseloop.examples.service;

import static java.util.stream.Collectors.joining;

import io.phaseloop.PhaseLoop;
import io.phaseloop.netty.NettyLoop;
import io.phaseloop.reactor.ReactorLoop;
import java.net.SocketAddress;
import java.util.List;
import java.util.function.Consumer;
import reactor.core.publisher.Mono;
import reactor.netty.DisposableServer;
import reactor.netty.http.server.HttpServer;

/** Stands in for a slow upstream service. It is posted ids, one to a line, and answers with a name for each. */
final class Directory implements AutoCloseable {
    private static final long LATENCY_MILLIS = 5;

    private final PhaseLoop loop = PhaseLoop.start();
    private final Consumer<List<String>> onQuery;
    private final DisposableServer server;

    Directory(Consumer<List<String>> onQuery) {
        this.onQuery = onQuery;
        this.server = HttpServer.create()
                .runOn(NettyLoop.group(loop))
                .host(BatchingService.LOOPBACK)
                .handle((request, response) -> response.sendString(
                        request.receive().aggregate().asString().flatMap(this::names)))
                .bindNow();
    }

    private Mono<String> names(String query) {
        List<String> ids = query.lines().toList();
        onQuery.accept(ids);
        return ReactorLoop.fromPromise(
                loop,
                () -> loop.sleep(LATENCY_MILLIS)
                        .then(slept -> ids.stream().map(id -> "user " + id).collect(joining("\n"))));
    }

    SocketAddress address() {
        return server.address();
    }

    @Override
    public void close() {
        loop.close();
    }
}
