package io.phaseloop.manual;

import static io.phaseloop.Async.async;
import static io.phaseloop.Async.await;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpServer;
import io.phaseloop.AbortException;
import io.phaseloop.AbortSignal;
import io.phaseloop.PhaseLoop;
import io.phaseloop.Promise;
import io.phaseloop.examples.Printed;
import io.phaseloop.reactor.ReactorLoop;
import io.phaseloop.rxjava.RxLoop;
import io.reactivex.rxjava3.core.Flowable;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse.BodyHandlers;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import reactor.core.publisher.Flux;

/** The snippets of docs/porting-from-node.md, against a server on this machine. */
class PortingPageTest {
    private final AtomicInteger flakyCalls = new AtomicInteger();
    private HttpServer server;

    // snippet
    final HttpClient client = HttpClient.newHttpClient();

    Promise<String> fetchText(URI url, Duration limit) {
        return async(() -> {
            var sent = client.sendAsync(HttpRequest.newBuilder(url).build(), BodyHandlers.ofString());
            var response = await(Promise.from(sent, AbortSignal.timeout(limit)));
            if (response.statusCode() != 200) throw new IOException("HTTP " + response.statusCode());
            return response.body();
        });
    }
    // end snippet

    // snippet
    Promise<String> fetchWithRetries(URI url) {
        return async(() -> {
            for (int attempt = 1; ; attempt++) {
                try {
                    return await(fetchText(url, Duration.ofSeconds(10)));
                } catch (IOException | AbortException e) {
                    if (attempt == 3) throw e;
                    await(PhaseLoop.current().sleep(100L * attempt));
                }
            }
        });
    }
    // end snippet

    @BeforeEach
    void startServer() throws IOException {
        server = HttpServer.create(new InetSocketAddress(InetAddress.getByAddress(new byte[] {127, 0, 0, 1}), 0), 0);
        server.createContext("/silent", exchange -> {});
        server.createContext("/", exchange -> {
            String path = exchange.getRequestURI().getPath();
            boolean fails = path.equals("/flaky") && flakyCalls.incrementAndGet() < 3;
            exchange.sendResponseHeaders(fails ? 503 : 200, 0);
            exchange.getResponseBody().write(path.getBytes(UTF_8));
            exchange.close();
        });
        server.start();
    }

    @AfterEach
    void stopServer() {
        server.stop(0);
    }

    @Test
    void pagesArePrintedInTheOrderOfTheirAddresses() throws Exception {
        List<URI> urls = List.of(urlOf("/flaky"), urlOf("/steady"));

        var printed = Printed.by(() -> {
            // snippet
            PhaseLoop.run(loop -> async(() -> {
                var requests = urls.stream().map(this::fetchWithRetries).toList();
                for (String page : await(Promise.all(requests))) System.out.println(page);
            }));
            // end snippet
        });

        assertThat(printed).containsExactly("/flaky", "/steady");
        assertThat(flakyCalls).hasValue(3);
    }

    @Test
    void serverThatNeverAnswersTimesOut() {
        assertThatThrownBy(() -> PhaseLoop.run(loop -> fetchText(urlOf("/silent"), Duration.ofMillis(1))))
                .isInstanceOf(AbortException.class)
                .hasCauseInstanceOf(TimeoutException.class);
    }

    @Test
    void onlyPhaseLoopRunWaitsForTimersAsNodeDoes() {
        List<String> fired = new ArrayList<>();

        PhaseLoop.run(loop -> {
            loop.setTimeout(() -> fired.add("Reactor"), 1);
            ReactorLoop.toPromise(Flux.just(1).then());
        });
        PhaseLoop.run(loop -> {
            loop.setTimeout(() -> fired.add("RxJava"), 1);
            RxLoop.toPromise(Flowable.just(1).ignoreElements());
        });
        ReactorLoop.run(loop -> {
            loop.setTimeout(() -> fired.add("dropped"), Duration.ofHours(1));
            return Flux.just(1);
        });

        assertThat(fired).containsExactly("Reactor", "RxJava");
    }

    private URI urlOf(String path) {
        return URI.create("http://127.0.0.1:" + server.getAddress().getPort() + path);
    }
}
