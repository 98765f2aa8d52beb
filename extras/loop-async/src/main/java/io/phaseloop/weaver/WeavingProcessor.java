package io.phaseloop.weaver;

import com.sun.source.util.JavacTask;
import java.util.Set;
import javax.annotation.processing.AbstractProcessor;
import javax.annotation.processing.ProcessingEnvironment;
import javax.annotation.processing.RoundEnvironment;
import javax.annotation.processing.SupportedAnnotationTypes;
import javax.lang.model.SourceVersion;
import javax.lang.model.element.TypeElement;
import javax.tools.Diagnostic;

/**
 * Weaves each class as javac writes it, and warns of dropped promises. It is an annotation processor only so that javac
 * finds it: it claims no annotation and generates no source.
 */
@SupportedAnnotationTypes("*")
public final class WeavingProcessor extends AbstractProcessor {
    static final String USE_THE_AGENT = "Run the program with -javaagent:loop-async.jar, which weaves it as it loads.";

    /** Called by the compiler. */
    public WeavingProcessor() {}

    @Override
    public SourceVersion getSupportedSourceVersion() {
        return SourceVersion.latestSupported();
    }

    @Override
    public synchronized void init(ProcessingEnvironment environment) {
        super.init(environment);
        try {
            JavacTask.instance(environment).addTaskListener(new CompilerListener(environment));
        } catch (IllegalArgumentException | NoClassDefFoundError notJavac) {
            // A note, because a warning would stop a build that has -Werror.
            environment
                    .getMessager()
                    .printMessage(
                            Diagnostic.Kind.NOTE,
                            "loop-async cannot weave async functions in this compiler. " + USE_THE_AGENT);
        }
    }

    @Override
    public boolean process(Set<? extends TypeElement> annotations, RoundEnvironment round) {
        return false;
    }
}
