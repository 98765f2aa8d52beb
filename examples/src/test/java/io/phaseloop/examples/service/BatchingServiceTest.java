package io.phaseloop.examples.service;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;

import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.AppenderBase;
import io.phaseloop.examples.Printed;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.Socket;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.slf4j.LoggerFactory;

class BatchingServiceTest {
    private final Logger logger = (Logger) LoggerFactory.getLogger(BatchingService.class.getPackageName());
    private final Queue<String> log = new ConcurrentLinkedQueue<>();

    @BeforeEach
    void captureLog() {
        AppenderBase<ILoggingEvent> appender = new AppenderBase<>() {
            @Override
            protected void append(ILoggingEvent line) {
                log.add(line.getMDCPropertyMap().get(BatchingService.REQUEST_KEY) + " " + line.getFormattedMessage());
            }
        };
        appender.start();
        logger.addAppender(appender);
        logger.setAdditive(false);
    }

    @AfterEach
    void releaseLog() {
        logger.detachAndStopAllAppenders();
        logger.setAdditive(true);
    }

    @Test
    void requestsThatArriveTogetherShareOneCallAndKeepTheirIdsInTheLog() throws Exception {
        Queue<List<String>> queries = new ConcurrentLinkedQueue<>();
        try (Directory directory = new Directory(queries::add);
                BatchingService service = new BatchingService(directory.address());
                Client first = new Client(service);
                Client second = new Client(service)) {
            assertThat(first.get("not-a-number")).isEqualTo("400 A user's id is a number.");
            assertThat(second.get("neither")).startsWith("400");

            CompletableFuture<Void> held = new CompletableFuture<>();
            CompletableFuture<Void> sent = new CompletableFuture<>();
            service.loop.execute(() -> {
                held.complete(null);
                sent.join();
            });
            held.get();
            first.send("1");
            second.send("2");
            sent.complete(null);

            assertThat(first.receive()).isEqualTo("200 user 1");
            assertThat(second.receive()).isEqualTo("200 user 2");
        }
        assertThat(queries).hasSize(1);
        assertThat(log)
                .hasSize(5)
                .contains("r1 wants user 1", "r2 wants user 2", "r1 found user 1", "r2 found user 2")
                .containsAnyOf("r1,r2 one call for 2 user(s)", "r2,r1 one call for 2 user(s)");
    }

    @Test
    void failedCallIsABadGateway() throws Exception {
        try (Directory directory = new Directory(ids -> {
                    throw new IllegalStateException("planted failure");
                });
                BatchingService service = new BatchingService(directory.address());
                Client client = new Client(service)) {
            assertThat(client.get("1")).startsWith("502");
        }
        assertThat(log).last().asString().startsWith("r1 failed").contains("500");
    }

    @Test
    void stoppedUnderLoadItAnswersEveryRequestThatItAccepted() throws Exception {
        CompletableFuture<BatchingService> started = new CompletableFuture<>();
        AtomicInteger lookups = new AtomicInteger();
        AtomicInteger ids = new AtomicInteger();
        Queue<String> answered = new ConcurrentLinkedQueue<>();
        ExecutorService threads = Executors.newCachedThreadPool();
        try (Directory directory = new Directory(batch -> {
                    // From here, so that requests are certain to be in flight.
                    if (lookups.addAndGet(batch.size()) >= 1000) {
                        started.join().loop.shutdown();
                    }
                });
                BatchingService service = new BatchingService(directory.address())) {
            started.complete(service);
            List<Client> clients = new ArrayList<>();
            for (int i = 0; i < 32; i++) {
                clients.add(new Client(service));
            }
            List<Future<Void>> load = clients.stream()
                    .map(client -> threads.submit(() -> askUntilHungUpOn(client, ids, answered)))
                    .toList();
            for (Future<Void> client : load) {
                client.get();
            }
            service.loop.terminated().toCompletableFuture().get();
        } finally {
            threads.shutdownNow();
        }
        List<String> accepted = log.stream()
                .filter(line -> line.contains(" wants user "))
                .map(line -> line.substring(line.lastIndexOf(' ') + 1))
                .sorted()
                .toList();
        assertThat(accepted).hasSizeGreaterThanOrEqualTo(1000);
        assertThat(answered.stream().sorted()).isEqualTo(accepted);
        assertThat(log)
                .filteredOn(line -> line.contains(" found "))
                .hasSameSizeAs(accepted)
                .allMatch(line -> line.matches("r(\\d+) found user \\1"));
    }

    private static Void askUntilHungUpOn(Client client, AtomicInteger ids, Queue<String> answered) throws IOException {
        try (client) {
            while (client.isKeptAlive) {
                String id = Integer.toString(ids.incrementAndGet());
                String answer = client.get(id);
                if (answer == null) {
                    break;
                }
                assertThat(answer).isEqualTo("200 user " + id);
                answered.add(id);
            }
        }
        return null;
    }

    @Test
    void mainAnswersEveryRequest() throws Exception {
        assertThat(Printed.by(() -> BatchingService.main(new String[0]))).containsExactly("20 answers");
    }

    /** One connection, by hand, because a library's client would retry what the service dropped. */
    private static final class Client implements AutoCloseable {
        private final Socket socket;
        private final BufferedReader input;
        boolean isKeptAlive = true;

        Client(BatchingService service) throws IOException {
            socket =
                    new Socket(service.address().getAddress(), service.address().getPort());
            input = new BufferedReader(new InputStreamReader(socket.getInputStream(), US_ASCII));
        }

        String get(String id) throws IOException {
            send(id);
            return receive();
        }

        void send(String id) throws IOException {
            String request = "GET /users/" + id + " HTTP/1.1\r\nHost: test\r\nX-Request-Id: r" + id + "\r\n\r\n";
            socket.getOutputStream().write(request.getBytes(US_ASCII));
        }

        /** The status and the body, or null if the service has hung up. */
        String receive() throws IOException {
            String status = input.readLine();
            if (status == null) {
                return null;
            }
            int length = 0;
            for (String line = input.readLine(); !line.isEmpty(); line = input.readLine()) {
                String header = line.toLowerCase(Locale.ROOT);
                isKeptAlive &= !header.equals("connection: close");
                if (header.startsWith("content-length: ")) {
                    length = Integer.parseInt(header.substring("content-length: ".length()));
                }
            }
            StringBuilder answer = new StringBuilder(status.substring("HTTP/1.1 ".length(), "HTTP/1.1 200 ".length()));
            for (int i = 0; i < length; i++) {
                answer.append((char) input.read());
            }
            return answer.toString();
        }

        @Override
        public void close() throws IOException {
            socket.close();
        }
    }
}
