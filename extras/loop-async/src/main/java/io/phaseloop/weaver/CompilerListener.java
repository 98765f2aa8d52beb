package io.phaseloop.weaver;

import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.tree.Tree;
import com.sun.source.util.TaskEvent;
import com.sun.source.util.TaskListener;
import com.sun.source.util.TreePath;
import com.sun.source.util.Trees;
import io.phaseloop.weaver.WeavingException.Problem;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.WeakHashMap;
import javax.annotation.processing.FilerException;
import javax.annotation.processing.ProcessingEnvironment;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.TypeElement;
import javax.lang.model.util.Elements;
import javax.tools.Diagnostic;
import javax.tools.FileObject;
import javax.tools.StandardLocation;
import org.jspecify.annotations.Nullable;

/** Follows javac: reads each class's source once it has been analyzed, and weaves its file once it has been written. */
final class CompilerListener implements TaskListener {
    private final ProcessingEnvironment environment;
    private final Elements elements;
    private final Trees trees;
    private final Map<CompilationUnitTree, SourceLines> sources = new WeakHashMap<>();

    CompilerListener(ProcessingEnvironment environment) {
        this.environment = environment;
        this.elements = environment.getElementUtils();
        this.trees = Trees.instance(environment);
    }

    @Override
    public void finished(TaskEvent event) {
        TypeElement type = event.getTypeElement();
        if (type == null || type.getSimpleName().toString().endsWith("-info")) {
            return;
        }
        if (event.getKind() == TaskEvent.Kind.ANALYZE) {
            TreePath source = trees.getPath(type);
            if (source != null) {
                linesOf(event.getCompilationUnit()).add(source, trees);
                new DroppedPromises(environment).scan(source, null);
            }
        } else if (event.getKind() == TaskEvent.Kind.GENERATE) {
            try {
                weave(type, event.getCompilationUnit());
            } catch (IOException failure) {
                report(Diagnostic.Kind.ERROR, "loop-async cannot weave " + type + ": " + failure);
            }
        }
    }

    private void weave(TypeElement type, CompilationUnitTree unit) throws IOException {
        if (linesOf(unit).isEmpty()) {
            return;
        }
        FileObject file = classFileOf(type);
        if (!"file".equals(file.toUri().getScheme())) {
            report(
                    Diagnostic.Kind.NOTE,
                    "loop-async cannot weave " + type + ", which is not written to a file. "
                            + WeavingProcessor.USE_THE_AGENT);
            return;
        }
        Path path = Path.of(file.toUri());
        if (Files.notExists(path)) {
            // After an error javac announces each class, but writes none.
            return;
        }
        byte[] compiled = Files.readAllBytes(path);
        try {
            byte[] woven = Weaver.weave(compiled, this::superclassIfNotPublic);
            if (woven != compiled) {
                Files.write(path, woven);
            }
        } catch (WeavingException failure) {
            // Or an incremental build would take the class to be up to date.
            Files.delete(path);
            for (Problem problem : failure.problems()) {
                Tree at = problem.line() == 0 ? unit : linesOf(unit).at(problem.line());
                trees.printMessage(Diagnostic.Kind.ERROR, problem.message(), at, unit);
            }
        }
    }

    private FileObject classFileOf(TypeElement type) throws IOException {
        String name = elements.getBinaryName(type).toString();
        int dot = name.lastIndexOf('.');
        String inPackage = name.substring(0, Math.max(dot, 0));
        String file = name.substring(dot + 1) + ".class";
        try {
            return environment.getFiler().getResource(StandardLocation.CLASS_OUTPUT, inPackage, file);
        } catch (FilerException severalModules) {
            // Only a build of several modules at once takes the module's name, and it needs it.
            String inModule = elements.getModuleOf(type).getQualifiedName() + "/" + inPackage;
            return environment.getFiler().getResource(StandardLocation.CLASS_OUTPUT, inModule, file);
        }
    }

    private @Nullable String superclassIfNotPublic(String internalName) {
        TypeElement type =
                elements.getTypeElement(internalName.replace('/', '.').replace('$', '.'));
        if (type == null
                || type.getModifiers().contains(Modifier.PUBLIC)
                || type.getModifiers().contains(Modifier.PROTECTED)) {
            return null;
        }
        return environment.getTypeUtils().asElement(type.getSuperclass()) instanceof TypeElement superclass
                ? elements.getBinaryName(superclass).toString().replace('.', '/')
                : Core.OBJECT;
    }

    private SourceLines linesOf(CompilationUnitTree unit) {
        return sources.computeIfAbsent(unit, key -> new SourceLines());
    }

    private void report(Diagnostic.Kind kind, String message) {
        environment.getMessager().printMessage(kind, message);
    }
}
