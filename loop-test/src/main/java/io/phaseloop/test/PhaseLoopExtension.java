package io.phaseloop.test;

import io.phaseloop.LoopDriver;
import io.phaseloop.PhaseLoop;
import java.time.Duration;
import java.util.Map;
import java.util.function.Function;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ExtensionContext.Namespace;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolutionException;
import org.junit.jupiter.api.extension.ParameterResolver;
import org.junit.jupiter.api.extension.TestExecutionExceptionHandler;
import org.junit.platform.commons.support.AnnotationSupport;

/** The extension behind {@link PhaseLoopTest}, which {@code @ExtendWith} may also name. Only JUnit calls its methods. */
public final class PhaseLoopExtension
        implements BeforeEachCallback, AfterEachCallback, ParameterResolver, TestExecutionExceptionHandler {
    static final Namespace NAMESPACE = Namespace.create(PhaseLoopExtension.class);

    private static final Map<Class<?>, Function<Trial, Object>> PARAMETERS =
            Map.of(PhaseLoop.class, Trial::loop, LoopDriver.class, Trial::driver, OrderLog.class, Trial::log);

    /** An extension that keeps no state of its own, so that tests may share it. */
    public PhaseLoopExtension() {}

    @Override
    public void beforeEach(ExtensionContext context) {
        ExtensionContext.Store store = context.getStore(NAMESPACE);
        String name = context.getRequiredTestMethod().getName();
        store.put(Trial.class, new Trial(name, limits(context), store.get(Choices.class, Choices.class)));
    }

    @Override
    public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
        return PARAMETERS.containsKey(parameter.getParameter().getType());
    }

    @Override
    public Object resolveParameter(ParameterContext parameter, ExtensionContext context) {
        Trial trial = context.getStore(NAMESPACE).get(Trial.class, Trial.class);
        Function<Trial, Object> part = PARAMETERS.get(parameter.getParameter().getType());
        if (trial == null || part == null) {
            throw new ParameterResolutionException("Each test has a loop of its own, so there is none yet for "
                    + parameter.getDeclaringExecutable() + ". Take it in the test or in a @BeforeEach method.");
        }
        return part.apply(trial);
    }

    @Override
    public void handleTestExecutionException(ExtensionContext context, Throwable failure) throws Throwable {
        throw context.getStore(NAMESPACE).get(Trial.class, Trial.class).withTiming(failure);
    }

    @Override
    public void afterEach(ExtensionContext context) {
        Trial trial = context.getStore(NAMESPACE).remove(Trial.class, Trial.class);
        if (trial != null) {
            trial.finish(context.getExecutionException().isPresent());
        }
    }

    /** The nearest annotation counts: the method's, its class's, then an enclosing class's. */
    private static Limits limits(ExtensionContext context) {
        return AnnotationSupport.findAnnotation(context.getElement(), PhaseLoopTest.class)
                .map(test -> new Limits(test.runawayLimit(), Duration.ofMillis(test.realTimeLimitMillis())))
                .or(() -> context.getParent().map(PhaseLoopExtension::limits))
                .orElse(Limits.DEFAULT);
    }
}
