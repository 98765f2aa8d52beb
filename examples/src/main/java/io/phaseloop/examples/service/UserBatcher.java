package io.phaseloop.examples.service;

import static io.phaseloop.examples.service.BatchingService.REQUEST_HEADER;
import static io.phaseloop.examples.service.BatchingService.REQUEST_KEY;
import static java.util.stream.Collectors.joining;

import io.phaseloop.PhaseLoop;
import io.phaseloop.Promise;
import io.phaseloop.reactor.ReactorLoop;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.MDC;
import reactor.core.publisher.Mono;
import reactor.netty.http.client.HttpClient;

/** Gathers the loads of one poll phase, whichever requests make them, into one upstream call. Loop thread only. */
final class UserBatcher {
    /** Keeps the header that names a batch's requests within what servers accept. */
    private static final int LARGEST_BATCH = 100;

    private static final Logger log = LoggerFactory.getLogger(UserBatcher.class);

    private final PhaseLoop loop;
    private final HttpClient upstream;
    private @Nullable Batch open;

    UserBatcher(PhaseLoop loop, HttpClient upstream) {
        this.loop = loop;
        this.upstream = upstream;
    }

    // snippet
    Promise<String> load(String userId) {
        if (open == null || open.loads().size() == LARGEST_BATCH) {
            List<Load> loads = new ArrayList<>();
            open = new Batch(loads, loop.immediate().thenCompose(checkPhase -> flush(loads)));
        }
        int place = open.loads().size();
        open.loads().add(new Load(userId, MDC.get(REQUEST_KEY)));
        return open.names().then(names -> names.get(place));
    }
    // end snippet

    private Promise<List<String>> flush(List<Load> loads) {
        open = null;
        // The batch is the work of all its requests, and not only of the one that opened it.
        String requestIds = loads.stream().map(Load::requestId).collect(joining(","));
        MDC.put(REQUEST_KEY, requestIds);
        log.info("one call for {} user(s)", loads.size());
        Mono<String> call = upstream.headers(headers -> headers.set(REQUEST_HEADER, requestIds))
                .post()
                .send((request, body) -> body.sendString(
                        Mono.just(loads.stream().map(Load::userId).collect(joining("\n")))))
                .responseSingle((response, body) -> response.status().code() == 200
                        ? body.asString()
                        : Mono.error(new IOException("The directory answered " + response.status())));
        return ReactorLoop.toPromise(call)
                .then(text -> Objects.requireNonNull(text, "The directory's answer is empty")
                        .lines()
                        .toList());
    }

    private record Load(String userId, String requestId) {}

    private record Batch(List<Load> loads, Promise<List<String>> names) {}
}
