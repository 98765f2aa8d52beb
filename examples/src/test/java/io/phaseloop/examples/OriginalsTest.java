package io.phaseloop.examples;

import static io.phaseloop.Async.async;
import static io.phaseloop.Async.await;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.phaseloop.LoopDriver;
import io.phaseloop.PhaseLoop;
import io.phaseloop.Promise;
import io.phaseloop.events.Event;
import io.phaseloop.test.NodeRecording;
import io.phaseloop.test.OrderLog;
import io.phaseloop.test.RaceExplorer;
import io.phaseloop.test.Scenario;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Holds each port to what its JavaScript original, in {@code resources/originals}, did on Node. */
class OriginalsTest {
    private static final Map<String, String> MANAGER_OF =
            Map.of("ada", "grace", "alan", "grace", "edsger", "tony", "grace", "john", "tony", "john");

    private int plantedLine;

    @Test
    void dataLoader() {
        assertMatches("data-loader", (driver, log) -> followManagers(driver, log, same -> same));
    }

    @Test
    void oneExtraThenFailsWithItsLineInTheChain() {
        assertThatThrownBy(() ->
                        assertMatches("data-loader", (driver, log) -> followManagers(driver, log, this::extraThen)))
                .hasMessageContaining("\"ada reports to grace\" came 1 microtask late")
                .message()
                .containsPattern("The chain that led to \"ada reports to grace\":(\n    .*)*"
                        + "\n    then at OriginalsTest.java:" + plantedLine + "\n");
    }

    @Test
    void concurrencyLimiter() {
        assertMatches("concurrency-limiter", (driver, log) -> {
            ConcurrencyLimiter limiter = new ConcurrencyLimiter(2);
            List<Promise<String>> pages = Stream.of("a", "b", "c", "d")
                    .map(page -> limiter.run(() -> download(page, log)))
                    .toList();
            Promise.all(pages.stream()
                            .map(page -> page.catching(Throwable::getMessage).thenAccept(log::record))
                            .toList())
                    .thenRun(() -> log.record("all done"));
            log.record("end of main");
        });
    }

    @Test
    void outbox() {
        assertMatches("outbox", (driver, log) -> {
            Outbox outbox = new Outbox();
            Promise.resolve().thenRun(() -> outbox.send("from a handler"));
            Promise.resolve().thenRun(() -> log.record("promise handler"));
            outbox.send("hello").end().send("too late");
            outbox.on(Outbox.SENT, message -> log.record("sent " + message));
            outbox.on(Event.ERROR, error -> log.record(error.getMessage()));
            log.record("end of main");
        });
    }

    private static void assertMatches(String original, Scenario port) {
        new RaceExplorer().assertMatches(NodeRecording.resource("originals/" + original + ".recording"), port);
    }

    private Promise<List<String>> extraThen(Promise<List<String>> batch) {
        plantedLine = new Throwable().getStackTrace()[0].getLineNumber() + 1;
        return batch.then(same -> same);
    }

    private static void followManagers(LoopDriver driver, OrderLog log, UnaryOperator<Promise<List<String>>> planted) {
        DataLoader<String, String> managers = DataLoader.of(names -> planted.apply(async(() -> {
            log.record("fetch " + String.join(",", names));
            await(driver.loop().sleep(5));
            if (names.contains("nobody")) {
                throw new IOException("no such person");
            }
            return names.stream().map(MANAGER_OF::get).toList();
        })));
        async(() -> {
            await(Promise.all(Stream.of("ada", "alan", "edsger")
                    .map(name -> follow(name, managers, log))
                    .toList()));
            log.record("cached " + await(managers.load("ada")));
            try {
                await(managers.load("nobody"));
            } catch (IOException failure) {
                log.record(failure.getMessage());
            }
        });
        log.record("end of main");
    }

    private static Promise<Void> follow(String name, DataLoader<String, String> managers, OrderLog log) {
        return async(() -> {
            String manager = await(managers.load(name));
            log.record(name + " reports to " + manager);
            log.record(name + " works under " + await(managers.load(manager)));
        });
    }

    private static Promise<String> download(String page, OrderLog log) {
        return async(() -> {
            log.record("start " + page);
            await(PhaseLoop.current().sleep(10));
            if (page.equals("b")) {
                throw new IOException("b is missing");
            }
            return page + ".html";
        });
    }
}
