package io.phaseloop.weaver;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.phaseloop.weaver.support.ChildJvm;
import io.phaseloop.weaver.support.Classes;
import io.phaseloop.weaver.support.Compilation;
import java.io.IOException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import javax.annotation.processing.AbstractProcessor;
import javax.annotation.processing.ProcessingEnvironment;
import javax.annotation.processing.RoundEnvironment;
import javax.annotation.processing.SupportedAnnotationTypes;
import javax.lang.model.SourceVersion;
import javax.lang.model.element.TypeElement;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.LineNumberNode;
import org.objectweb.asm.tree.MethodNode;

/** The ways in which the weaver is run, and what it leaves for other tools. */
class SetUpTest {
    private static final Map<String, String> APP = Map.of("app/Main", """
            package app;
            import static io.phaseloop.Async.*;
            public class Main {
                public static void main(String[] args) { System.out.println(greet()); }
                public static String greet() {
                    String[] result = {"nothing"};
                    io.phaseloop.PhaseLoop.run(loop -> async(() -> {
                        long delay = result.length;
                        try { await(loop.sleep(delay)); } catch (Exception e) { return; }
                        result[0] = "woven";
                    }));
                    return result[0];
                }
            }
            """);

    @TempDir
    Path folder;

    @Test
    void codeThatWasNotWovenFailsAtItsFirstAwaitWithTheSetUpToAdd() throws Exception {
        Method greet = greet(Compilation.plain(folder, APP).classes());

        assertThatThrownBy(() -> greet.invoke(null))
                .rootCause()
                .hasMessageContainingAll("has not been woven", "annotationProcessorPaths", "-javaagent");
    }

    @Test
    void agentWeavesClassesAsTheyLoad() throws Exception {
        Path classes = Compilation.plain(folder, APP).output();

        assertThat(ChildJvm.runWithAgent(folder, classes, "app.Main")).isEqualTo("woven");
    }

    @Test
    void processorWeavesANamedModule() throws Exception {
        Map<String, String> sources = Map.of("module-info", "module app {}", "app/Main", APP.get("app/Main"));
        Classes classes = Compilation.withProcessor(folder, sources, "--add-reads", "app=ALL-UNNAMED")
                .classes();

        assertThat(greet(classes).invoke(null)).isEqualTo("woven");
    }

    @Test
    void processorWeavesABuildOfSeveralModules() throws Exception {
        Map<String, String> sources = Map.of(
                "app/module-info", "module app {}",
                "app/app/Main", APP.get("app/Main"),
                "other/module-info", "module other {}");
        String root = folder.resolve("sources").toString();
        Classes classes = Compilation.withProcessor(
                        folder, sources, "--module-source-path", root, "--add-reads", "app=ALL-UNNAMED")
                .classes();

        assertThat(greet(new Classes(Map.of("app.Main", classes.files().get("app.app.Main"))))
                        .invoke(null))
                .isEqualTo("woven");
    }

    @Test
    void buildGoesOnWhereTheCompilerIsOutOfReachAndNamesTheAgent() throws IOException {
        Compilation compilation = Compilation.with(List.of(new WrappingTool()), folder, APP, "-Werror");

        assertThat(compilation.succeeded()).isTrue();
        assertThat(compilation.messages()).singleElement().asString().contains("-javaagent");
    }

    @Test
    void classWithNoAwaitStaysAsItWas() throws IOException {
        String source = "class Plain { Object promise = io.phaseloop.Async.async(() -> 1); }";
        byte[] compiled = Compilation.plain(folder, Map.of("Plain", source))
                .classes()
                .files()
                .get("Plain");

        assertThat(Weaver.weave(compiled)).isSameAs(compiled);
    }

    @Test
    void classFileOfJava25IsWovenAndAnUnknownVersionIsExplained() throws IOException {
        byte[] compiled = Compilation.plain(folder, APP).classes().files().get("app.Main");
        int majorVersion = 7;

        compiled[majorVersion] = Opcodes.V25;
        assertThat(Weaver.weave(compiled)).isNotSameAs(compiled);
        compiled[majorVersion] = 120;
        assertThatThrownBy(() -> Weaver.weave(compiled)).hasMessageContaining("newer loop-async");
    }

    @Test
    void debuggerFindsTheSameLinesAndLocalNames() throws IOException {
        MethodNode before = bodyOf(Compilation.with(List.of(), folder, APP, "-g", "-proc:none"));
        MethodNode after = bodyOf(Compilation.withProcessor(folder, APP, "-g"));

        assertThat(after.desc).isNotEqualTo(before.desc);
        assertThat(linesOf(after)).isEqualTo(linesOf(before)).contains(8, 9, 10);
        assertThat(localsOf(after)).isEqualTo(localsOf(before)).contains("delay in 2");
    }

    private static Method greet(Classes classes) throws ReflectiveOperationException {
        return classes.loader().loadClass("app.Main").getMethod("greet");
    }

    private static MethodNode bodyOf(Compilation compilation) throws IOException {
        ClassNode main = new ClassNode();
        new ClassReader(compilation.classes().files().get("app.Main")).accept(main, 0);
        return main.methods.stream()
                .filter(method -> !method.tryCatchBlocks.isEmpty())
                .findFirst()
                .orElseThrow();
    }

    private static List<Integer> linesOf(MethodNode method) {
        return List.of(method.instructions.toArray()).stream()
                .filter(LineNumberNode.class::isInstance)
                .map(node -> ((LineNumberNode) node).line)
                .toList();
    }

    private static List<String> localsOf(MethodNode method) {
        return method.localVariables.stream()
                .map(local -> local.name + " in " + local.index)
                .toList();
    }

    /** Hands the processor a stand-in for javac's environment, as some IDEs do. */
    @SupportedAnnotationTypes("*")
    private static final class WrappingTool extends AbstractProcessor {
        @Override
        public synchronized void init(ProcessingEnvironment environment) {
            super.init(environment);
            Object wrapped = Proxy.newProxyInstance(
                    getClass().getClassLoader(),
                    new Class<?>[] {ProcessingEnvironment.class},
                    (proxy, method, arguments) -> method.invoke(environment, arguments));
            new WeavingProcessor().init((ProcessingEnvironment) wrapped);
        }

        @Override
        public SourceVersion getSupportedSourceVersion() {
            return SourceVersion.latestSupported();
        }

        @Override
        public boolean process(Set<? extends TypeElement> annotations, RoundEnvironment round) {
            return false;
        }
    }
}
