package io.phaseloop.spring;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.Socket;
import java.net.SocketException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.web.server.context.WebServerApplicationContext;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.Lifecycle;

class StoppingTest {
    private static final int CLIENTS = 16;
    private static final String OK = "http/1.1 200 ok";
    private static final String UNAVAILABLE = "http/1.1 503 service unavailable";
    private static final String LAST = "connection: close";

    private final ConfigurableApplicationContext context = SpringApplication.run(
            SampleApplication.class, "--phaseloop.webflux.enabled=true", "--phaseloop.close-grace-period=30s");
    private final SampleApplication application = context.getBean(SampleApplication.class);
    private final int port =
            ((WebServerApplicationContext) context).getWebServer().getPort();
    private final ExecutorService threads = Executors.newCachedThreadPool();

    @AfterEach
    void stop() {
        threads.shutdownNow();
        context.close();
    }

    @Test
    void stoppedUnderLoadOnKeptAliveConnectionsItAnswersEveryRequestThatItBegan() throws Exception {
        CountDownLatch busy = new CountDownLatch(CLIENTS);
        List<Future<Integer>> clients = new ArrayList<>();
        for (int i = 0; i < CLIENTS; i++) {
            clients.add(threads.submit(() -> askUntilToldToStop(busy)));
        }
        busy.await();
        context.close();

        int answered = 0;
        for (Future<Integer> client : clients) {
            answered += client.get();
        }
        assertThat(application.napsBegun).hasValue(answered);
    }

    private int askUntilToldToStop(CountDownLatch busy) throws IOException {
        try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), port)) {
            for (int answered = 0; ; answered++) {
                List<String> head = nap(socket);
                if (answered == 0) {
                    busy.countDown();
                }
                if (head.isEmpty() || head.contains(UNAVAILABLE)) {
                    return answered;
                }
                assertThat(head).startsWith(OK);
                if (head.contains(LAST)) {
                    return answered + 1;
                }
            }
        }
    }

    @Test
    void requestThatComesOnceTheApplicationIsStoppingIsTurnedAway() throws Exception {
        Lifecycle gate = context.getBean("phaseLoopLastRequests", Lifecycle.class);
        try (Socket idle = new Socket(InetAddress.getLoopbackAddress(), port)) {
            assertThat(nap(idle)).startsWith(OK).doesNotContain(LAST);
            gate.stop();
            assertThat(nap(idle)).startsWith(UNAVAILABLE).contains(LAST);
        }
        assertThat(application.napsBegun).hasValue(1);

        gate.start();
        try (Socket afterARestart = new Socket(InetAddress.getLoopbackAddress(), port)) {
            assertThat(nap(afterARestart)).startsWith(OK);
        }
    }

    /** The head of the answer, or nothing after a hang-up. By hand, because a library's client would retry. */
    private static List<String> nap(Socket socket) throws IOException {
        List<String> head = new ArrayList<>();
        try {
            socket.getOutputStream().write("GET /nap HTTP/1.1\r\nHost: test\r\n\r\n".getBytes(US_ASCII));
            BufferedReader input = new BufferedReader(new InputStreamReader(socket.getInputStream(), US_ASCII));
            for (String line = input.readLine(); line != null && !line.isEmpty(); line = input.readLine()) {
                head.add(line.toLowerCase(Locale.ROOT));
            }
            return head;
        } catch (SocketException closedAsIdle) {
            return List.of();
        }
    }
}
