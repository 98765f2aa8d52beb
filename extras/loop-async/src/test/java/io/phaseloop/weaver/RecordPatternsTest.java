package io.phaseloop.weaver;

import static org.assertj.core.api.Assertions.assertThat;

import io.phaseloop.weaver.support.Classes;
import io.phaseloop.weaver.support.Compilation;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledForJreRange;
import org.junit.jupiter.api.condition.JRE;
import org.junit.jupiter.api.io.TempDir;

/** javac guards a record pattern's accessors with a handler that stands outside the loop in which the pattern does. */
@EnabledForJreRange(min = JRE.JAVA_21)
class RecordPatternsTest {
    @TempDir
    Path folder;

    @Test
    void awaitWorksInGuardsAndKeepsBindings() throws Exception {
        assertThat(logOf("""
                        for (Object value : forAwait(values("values"))) {
                            log.add(switch (value) {
                                case Box(int size) when await(Promise.resolve(size)) > 1 -> "large";
                                case Box(int size) -> await(Promise.resolve("small ")) + size;
                                default -> "other";
                            });
                        }
                        """)).isEqualTo("[small 1, other, values closed]");
    }

    @Test
    void accessorThatFailsClosesEachLoopBeforeTheCatchBlock() throws Exception {
        assertThat(logOf("""
                        String kept = await(Promise.resolve("caught "));
                        try {
                            for (Object outer : forAwait(values("outer"))) {
                                for (Object inner : forAwait(values("inner"))) {
                                    if (inner instanceof Broken(int size)) log.add("matched");
                                }
                            }
                        } catch (MatchException e) {
                            log.add(kept + e.getCause().getMessage());
                        }
                        """)).isEqualTo("[inner closed, outer closed, caught broken]");
    }

    private Object logOf(String body) throws Exception {
        String source = """
                import static io.phaseloop.Async.*; import io.phaseloop.*; import java.util.*;
                public class Main {
                    record Box(int size) {}
                    record Broken(int size) { public int size() { throw new IllegalStateException("broken"); } }
                    static List<String> log = new ArrayList<>();
                    static io.phaseloop.async.AsyncGenerator<Object> values(String name) {
                        return generator(out -> {
                            try { out.yield(new Box(1)); out.yield(new Broken(1)); } finally { log.add(name + " closed"); }
                        });
                    }
                    public static String run() {
                        PhaseLoop.run(loop -> async(() -> { %s }));
                        return log.toString();
                    }
                }
                """.formatted(body);
        Classes classes =
                Compilation.withProcessor(folder, Map.of("Main", source)).classes();
        return Classes.invoke(classes.loader().loadClass("Main").getMethod("run"));
    }
}
