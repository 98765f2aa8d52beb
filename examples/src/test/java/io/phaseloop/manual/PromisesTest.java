package io.phaseloop.manual;

import static org.assertj.core.api.Assertions.assertThat;

import io.phaseloop.AbortController;
import io.phaseloop.AbortException;
import io.phaseloop.AbortSignal;
import io.phaseloop.AsyncLocal;
import io.phaseloop.PhaseLoop;
import io.phaseloop.Promise;
import io.phaseloop.events.Event;
import io.phaseloop.events.EventEmitter;
import io.phaseloop.examples.Printed;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The snippets of docs/promises.md. */
class PromisesTest {
    @Test
    void chain() throws Exception {
        var printed = Printed.by(() -> {
            // snippet
            PhaseLoop.run(loop -> {
                Promise<String> name = loop.sleep(10).then(slept -> "Ada");
                Promise<Integer> orders = loop.offload(() -> 3);
                Promise.all(name, orders, (who, count) -> who + " has " + count + " orders")
                        .thenAccept(System.out::println); // Ada has 3 orders
            });
            // end snippet
        });
        assertThat(printed).containsExactly("Ada has 3 orders");
    }

    @Test
    void errors(@TempDir Path folder) throws Exception {
        Path file = folder.resolve("settings");
        var printed = Printed.by(() -> {
            // snippet
            PhaseLoop.run(loop -> {
                loop.offload(() -> Files.readString(file))
                        .catching(NoSuchFileException.class, missing -> "defaults")
                        .catching(error -> {
                            System.out.println("cannot read the settings: " + error);
                            throw error;
                        })
                        .thenAccept(System.out::println); // defaults
            });
            // end snippet
        });
        assertThat(printed).containsExactly("defaults");
    }

    @Test
    void bridges(@TempDir Path folder) throws Exception {
        Path file = Files.writeString(folder.resolve("greeting"), "hello");
        // snippet
        try (PhaseLoop loop = PhaseLoop.start()) {
            CompletableFuture<Integer> length =
                    loop.submit(() -> loop.offload(() -> Files.readString(file)).then(String::length));
            assertThat(length.get()).isEqualTo(5);
        }
        // end snippet
    }

    @Test
    void abort() throws Exception {
        var printed = Printed.by(() -> {
            // snippet
            PhaseLoop.run(loop -> {
                AbortController user = new AbortController();
                AbortSignal signal = AbortSignal.any(user.signal(), AbortSignal.timeout(20));
                loop.sleep(60_000, signal)
                        .then(slept -> "finished")
                        .catching(AbortException.class, error -> error.reason().getMessage())
                        .thenAccept(System.out::println); // The operation timed out after 20 ms
            });
            // end snippet
        });
        assertThat(printed).containsExactly("The operation timed out after 20 ms");
    }

    @Test
    void emitter() throws Exception {
        var printed = Printed.by(() -> {
            // snippet
            Event<String> line = Event.named("line");
            PhaseLoop.run(loop -> {
                EventEmitter reader = new EventEmitter();
                reader.once(line).thenAccept(text -> System.out.println("promise: " + text));
                reader.on(line, text -> System.out.println("listener: " + text));
                reader.emit(line, "hi"); // listener: hi, then promise: hi
            });
            // end snippet
        });
        assertThat(printed).containsExactly("listener: hi", "promise: hi");
    }

    @Test
    void asyncLocal() throws Exception {
        var printed = Printed.by(() -> {
            // snippet
            AsyncLocal<String> requestId = new AsyncLocal<>();
            PhaseLoop.run(loop -> {
                Promise<Void> shared = loop.sleep(5);
                requestId.run("a", () -> shared.thenRun(() -> System.out.println(requestId.get()))); // a
                requestId.run("b", () -> shared.thenRun(() -> System.out.println(requestId.get()))); // b
            });
            // end snippet
        });
        assertThat(printed).containsExactly("a", "b");
    }
}
