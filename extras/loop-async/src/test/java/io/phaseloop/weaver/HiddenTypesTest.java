package io.phaseloop.weaver;

import static org.assertj.core.api.Assertions.assertThat;

import io.phaseloop.weaver.support.ChildJvm;
import io.phaseloop.weaver.support.Compilation;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Values of types that another package keeps to itself, held across an await. */
class HiddenTypesTest {
    private static final String LIBRARY = """
            package library;
            public class Library {
                public static class Named { public String name() { return "named"; } }
                static class Hidden extends Named { public String toString() { return "hidden"; } }
                interface Secret {}
                public static Hidden hidden() { return new Hidden(); }
                public static Hidden[] several() { return new Hidden[] {hidden()}; }
                public static Secret secret() { return null; }
                public static void take(Hidden hidden, int count) {}
            }
            """;

    private static final Map<String, String> HOLDING = programOf("""
            var text = args.length == 0 ? new StringBuilder("text") : new StringBuffer();
            Library.Named named = Library.hidden();
            Object[] several = Library.several();
            Object secret = Library.secret();
            Object pair = java.util.List.of(Library.hidden(), await(Promise.resolve(1)));
            System.out.println(String.valueOf(text) + " " + named.name() + " " + several[0] + " " + secret + " " + pair);
            """);

    private static final String HELD = "text named hidden null [hidden, 1]";

    @TempDir
    Path folder;

    @Test
    void theyComeBackWhenTheProcessorWeaves() throws Exception {
        Compilation compilation = Compilation.withProcessor(folder, HOLDING, "-g");
        assertThat(compilation.messages()).isEmpty();
        String path = compilation.output() + File.pathSeparator + Compilation.CORE;

        assertThat(ChildJvm.run(folder, "-cp", path, "Main")).isEqualTo(HELD);
    }

    @Test
    void theyComeBackWhenTheAgentWeaves() throws Exception {
        Path classes = Compilation.plain(folder, HOLDING).output();

        assertThat(ChildJvm.runWithAgent(folder, classes, "Main")).isEqualTo(HELD);
    }

    @Test
    void callThatNeedsTheHiddenTypeItselfIsAnErrorAndNoLinkageFailure() throws IOException {
        var sources = programOf("Library.take(Library.hidden(), await(Promise.resolve(1)));");

        assertThat(Compilation.withProcessor(folder, sources).messages())
                .singleElement()
                .asString()
                .startsWith("ERROR 4: take takes a value of library.Library$Hidden, which is not public");
    }

    private static Map<String, String> programOf(String body) {
        return Map.of("library/Library", LIBRARY, "Main", """
                import static io.phaseloop.Async.*; import io.phaseloop.*; import library.Library;
                public class Main {
                    public static void main(String[] args) { PhaseLoop.run(loop -> async(() -> {
                        %s
                    })); }
                }
                """.formatted(body));
    }
}
