package io.phaseloop.netty;

import static io.phaseloop.netty.Loopback.startLoop;
import static org.assertj.core.api.Assertions.assertThat;

import io.netty.handler.ssl.SslContextBuilder;
import io.netty.pkitesting.CertificateBuilder;
import io.netty.pkitesting.X509Bundle;
import io.phaseloop.PhaseLoop;
import io.phaseloop.reactor.ReactorLoop;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.netty.DisposableServer;
import reactor.netty.http.Http11SslContextSpec;
import reactor.netty.http.Http2SslContextSpec;
import reactor.netty.http.HttpProtocol;
import reactor.netty.http.client.HttpClient;
import reactor.netty.http.client.PrematureCloseException;
import reactor.netty.http.server.HttpServer;
import reactor.netty.resources.ConnectionProvider;
import reactor.netty.tcp.SslProvider.GenericSslContextSpec;

@ExtendWith(NoLeaks.class)
class ReactorNettyTest {
    private static final String HOST = "127.0.0.1";

    private final List<String> log = new CopyOnWriteArrayList<>();

    @ParameterizedTest
    @EnumSource(names = {"HTTP11", "H2"})
    void serverAndClientSpeakTlsInThePollPhaseOfOneLoop(HttpProtocol protocol) throws Exception {
        X509Bundle identity = new CertificateBuilder()
                .subject("CN=test")
                .addSanIpAddress(HOST)
                .notBefore(Instant.now().minus(Duration.ofDays(1)))
                .setIsCertificateAuthority(true)
                .buildSelfSigned();
        GenericSslContextSpec<SslContextBuilder> serverTls = protocol == HttpProtocol.H2
                ? Http2SslContextSpec.forServer(identity.toKeyManagerFactory())
                : Http11SslContextSpec.forServer(identity.toKeyManagerFactory());
        GenericSslContextSpec<SslContextBuilder> clientTls =
                protocol == HttpProtocol.H2 ? Http2SslContextSpec.forClient() : Http11SslContextSpec.forClient();
        clientTls.configure(tls -> tls.trustManager(identity.getCertificate()));
        String body = "x".repeat(100_000);

        PhaseLoop loop = startLoop();
        try (loop) {
            DisposableServer server = server(loop)
                    .protocol(protocol)
                    .secure(tls -> tls.sslContext(serverTls).handshakeTimeout(Duration.ofMinutes(1)))
                    .handle((request, response) -> {
                        log.add("request in " + loop.phase());
                        return response.sendString(request.receive()
                                .aggregate()
                                .asString()
                                .flatMap(text -> ReactorLoop.fromPromise(
                                        loop, () -> loop.immediate().then(reached -> text))));
                    })
                    .bindNow();
            HttpClient client = client(NettyLoop.group(loop), server)
                    .protocol(protocol)
                    .secure(tls -> tls.sslContext(clientTls).handshakeTimeout(Duration.ofMinutes(1)));

            List<String> answers = Flux.range(0, 3)
                    .concatMap(round -> client.post()
                            .send((request, out) -> out.sendString(Mono.just(body)))
                            .responseSingle((response, content) -> content.asString())
                            .doOnNext(answer -> log.add("answer in " + loop.phase())))
                    .collectList()
                    .block();

            assertThat(answers).containsExactly(body, body, body);
        }
        assertThat(log).hasSize(6).containsOnly("request in POLL", "answer in POLL");
        assertThat(loop.terminated().toCompletableFuture()).isCompleted();
    }

    @Test
    void webSocketEchoesOnTheLoop() {
        try (PhaseLoop loop = startLoop()) {
            DisposableServer server = server(loop)
                    .handle((request, response) -> response.sendWebsocket((in, out) ->
                            out.sendString(in.receive().asString().map(text -> text + " in " + loop.phase()))))
                    .bindNow();

            List<String> echoes = client(NettyLoop.group(loop), server)
                    .websocket()
                    .handle((in, out) -> out.sendString(Flux.just("a", "b"))
                            .then()
                            .thenMany(in.receive().asString().take(2)))
                    .collectList()
                    .block();

            assertThat(echoes).containsExactly("a in POLL", "b in POLL");
        }
    }

    @Test
    void programWaitsForItsCallsAndNotForItsIdlePool() {
        try (PhaseLoop elsewhere = startLoop()) {
            DisposableServer server = server(elsewhere)
                    .handle((request, response) -> response.sendString(Mono.just("hello")))
                    .bindNow();
            PhaseLoop.run(loop -> {
                Mono<String> call = get(client(NettyLoop.group(loop).unref(), server));
                ReactorLoop.toPromise(call)
                        .thenAccept(log::add)
                        .thenCompose(first -> ReactorLoop.toPromise(call))
                        .thenAccept(log::add);
            });
        }
        assertThat(log).containsExactly("hello", "hello");
    }

    @Test
    void callThatIsNeverAnsweredFailsWhenItsLoopCloses() throws Exception {
        CompletableFuture<Void> asked = new CompletableFuture<>();
        try (PhaseLoop elsewhere = startLoop()) {
            DisposableServer server = server(elsewhere)
                    .handle((request, response) -> Mono.<Void>never().doOnSubscribe(waiting -> asked.complete(null)))
                    .bindNow();
            CompletableFuture<String> answer;
            try (PhaseLoop loop = startLoop()) {
                answer = get(client(NettyLoop.group(loop), server)).toFuture();
                asked.get();
            }
            assertThat(answer.handle((text, failure) -> failure).get()).isInstanceOf(PrematureCloseException.class);
        }
    }

    private static HttpServer server(PhaseLoop loop) {
        return HttpServer.create().runOn(NettyLoop.group(loop)).host(HOST);
    }

    private static HttpClient client(LoopGroup group, DisposableServer server) {
        return HttpClient.create(ConnectionProvider.create("test")).runOn(group).remoteAddress(server::address);
    }

    private static Mono<String> get(HttpClient client) {
        return client.get().responseSingle((response, content) -> content.asString());
    }
}
