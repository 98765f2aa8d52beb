package io.phaseloop.weaver;

import static org.assertj.core.api.Assertions.assertThat;

import io.phaseloop.weaver.support.Compilation;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What the compiler says. Line 1 of each message is the first line of the sample. */
class CompileErrorsTest {
    private static final String HEADER =
            "import static io.phaseloop.Async.*; import io.phaseloop.*; import java.util.*;"
                    + " import io.phaseloop.function.*; class Sample { Promise<String> p; Promise<Void> save() { return null; }";

    @TempDir
    Path folder;

    @Test
    void eachAwaitThatCannotWorkIsAnErrorAtItsLine() throws IOException {
        Compilation compilation = compile("""
                void plain() throws Exception { await(p); }
                Object nested = async(() -> {
                    p.then(text ->
                        await(p));
                    synchronized (this) {
                        try { await(p); } finally { save(); }
                    }
                    CheckedFunction<Promise<String>, String> reference = Async::await;
                    Iterable<Object> kept = forAwait(generator(out -> {
                        async(() -> out.yield(1));
                    }));
                });
                """);

        assertThat(compilation.succeeded()).isFalse();
        assertThat(compilation.messages())
                .map(message -> message.replaceFirst("[.,] .*", ""))
                .containsExactly(
                        "ERROR 1: await() is outside an async body",
                        "ERROR 4: await() is in a plain lambda",
                        "ERROR 6: await() is under synchronized",
                        "ERROR 8: await() cannot be a method reference",
                        "ERROR 9: forAwait() must be what a for loop runs over: for (var value : forAwait(source)) { ..",
                        "ERROR 10: yield() is not directly in the body of a generator");
        assertThat(compilation.output().resolve("Sample.class")).doesNotExist();
    }

    @Test
    void awaitInAClassInsideABodyIsOutsideIt() throws IOException {
        assertThat(compile("""
                        Object outer = async(() -> new Object() {
                            String text() throws Exception { return await(p); }
                        });
                        """).messages())
                .singleElement()
                .asString()
                .startsWith("ERROR 2: await() is outside an async body");
    }

    @Test
    void bodyThatOutgrowsAMethodIsAnError() throws IOException {
        assertThat(compile("Object huge = async(() -> {" + "await(p);".repeat(2500) + "});")
                        .messages())
                .singleElement()
                .asString()
                .startsWith("ERROR 1: This async body is too large");
    }

    @Test
    void bodyInDeadCodeIsNoError() throws IOException {
        assertThat(compile("void debug() { if (false) { async(() -> await(p)); } }")
                        .messages())
                .isEmpty();
    }

    @Test
    void promiseThatJavaScriptWouldFollowIsAWarning() throws IOException {
        Compilation compilation = compile("""
                void dropping(Resolvers<Object> resolvers) {
                    p.thenRun(() -> save());
                    p.andFinally(this::save);
                    p.thenAccept(text -> save(), reason -> System.gc());
                    p.then(text -> { if (text == null) { return save(); } return null; });
                    p.catchingAccept(reason -> save());
                    async(() -> save());
                    resolvers.resolve(save());
                    generator(out -> out.yield(save()));
                }
                """);

        assertThat(compilation.succeeded()).isTrue();
        assertThat(compilation.messages())
                .map(message -> message.replace("does not wait for this promise, though JavaScript would. ", ""))
                .containsExactly(
                        "WARNING 2: [dropped-promise] thenRun() Use thenCompose().",
                        "WARNING 3: [dropped-promise] andFinally() Use andFinallyCompose().",
                        "WARNING 4: [dropped-promise] thenAccept() Use thenCompose().",
                        "WARNING 5: [dropped-promise] then() Use thenCompose().",
                        "WARNING 6: [dropped-promise] catchingAccept() Use catchingCompose().",
                        "WARNING 7: [dropped-promise] async() Use asyncCompose().",
                        "WARNING 8: [dropped-promise] resolve() Use adopt().",
                        "WARNING 9: [dropped-promise] yield() Use yieldCompose().");
    }

    @Test
    void promiseThatJavaScriptWouldDropTooIsNoWarning() throws IOException {
        assertThat(compile("""
                        void onPurpose(PhaseLoop loop) {
                            p.thenRun(() -> { save(); });
                            p.thenCompose(text -> save());
                            p.then(text -> { Optional.empty().map(x -> { return save(); }); return text; });
                            loop.setImmediate(() -> save());
                            async(() -> await(save()));
                        }
                        @SuppressWarnings("dropped-promise") Object nested = p.then(text -> save());
                        """).messages()).isEmpty();
    }

    private Compilation compile(String members) throws IOException {
        return Compilation.withProcessor(folder, Map.of("Sample", HEADER + members + "}"));
    }
}
