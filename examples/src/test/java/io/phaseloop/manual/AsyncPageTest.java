package io.phaseloop.manual;

import static io.phaseloop.Async.async;
import static io.phaseloop.Async.await;
import static io.phaseloop.Async.forAwait;
import static io.phaseloop.Async.generator;
import static org.assertj.core.api.Assertions.assertThat;

import io.phaseloop.PhaseLoop;
import io.phaseloop.Promise;
import io.phaseloop.VirtualClock;
import io.phaseloop.async.AsyncGenerator;
import io.phaseloop.examples.Printed;
import io.phaseloop.reactor.ReactorLoop;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.junit.jupiter.api.Test;
import reactor.core.publisher.Flux;

/** The snippets of docs/async.md, and the README's async function. */
class AsyncPageTest {
    private final VirtualClock clock = new VirtualClock();
    private final List<String> log = new ArrayList<>();
    private PhaseLoop loop;

    // snippet
    Promise<String> greet(PhaseLoop loop) {
        return async(() -> {
            await(loop.sleep(100));
            return "hello";
        });
    }
    // end snippet

    // snippet
    Promise<User> load(String id) {
        return async(() -> {
            for (int attempt = 1; ; attempt++) {
                try {
                    return new User(await(fetch(id)));
                } catch (IOException e) {
                    if (attempt == 3) throw e;
                    await(loop.sleep(100L * attempt));
                }
            }
        });
    }
    // end snippet

    // snippet
    AsyncGenerator<String> allNames() {
        return generator(out -> {
            try {
                for (int page = 0; ; page++) {
                    List<String> names = await(fetchPage(page));
                    if (names.isEmpty()) return;
                    for (String name : names) out.yield(name);
                }
            } finally {
                System.out.println("done with the pages");
            }
        });
    }
    // end snippet

    @Test
    void readmesFunctionGreets() {
        run(() -> greet(loop).thenAccept(log::add));
        assertThat(log).containsExactly("hello");
    }

    @Test
    void loadTriesThreeTimes() {
        run(() -> load("ada").thenAccept(user -> log.add(user.name())));
        assertThat(log).containsExactly("fetch at 0", "fetch at 100", "fetch at 300", "ada");
    }

    @Test
    void breakClosesTheGenerator() throws Exception {
        var printed = Printed.by(() -> run(() -> {
            // snippet
            Promise<Void> printing = async(() -> {
                for (String name : forAwait(allNames())) {
                    System.out.println(name);
                    if (name.equals("grace")) break; // runs the generator's finally block, and waits for it
                }
            });
            // end snippet
            return printing;
        }));
        assertThat(printed).containsExactly("ada", "alan", "grace", "done with the pages");
    }

    @Test
    void generatorBecomesAFlux() throws Exception {
        var printed = Printed.by(() -> ReactorLoop.run(loop -> {
            // snippet
            Flux<String> names = ReactorLoop.flux(loop, () -> allNames());
            // end snippet
            return names.doOnNext(System.out::println);
        }));
        assertThat(printed).containsExactly("ada", "alan", "grace", "edsger", "done with the pages");
    }

    private Promise<String> fetch(String id) {
        log.add("fetch at " + clock.currentTimeMillis());
        return log.size() < 3 ? Promise.reject(new IOException("busy")) : Promise.resolve(id);
    }

    private static Promise<List<String>> fetchPage(int page) {
        return Promise.resolve(List.of(List.of("ada", "alan"), List.of("grace", "edsger"), List.<String>of())
                .get(page));
    }

    private void run(Callable<Promise<?>> main) {
        PhaseLoop.builder().clock(clock).run(started -> {
            loop = started;
            main.call();
        });
    }

    private record User(String name) {}
}
