package io.phaseloop.test;

import io.phaseloop.LoopDriver;
import io.phaseloop.PhaseLoop;
import io.phaseloop.VirtualClock;
import io.phaseloop.test.internal.SuspendingMethods;
import java.lang.reflect.Method;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.ServiceLoader;
import java.util.function.Function;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.DynamicTestInvocationContext;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ExtensionContext.Namespace;
import org.junit.jupiter.api.extension.InvocationInterceptor;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolutionException;
import org.junit.jupiter.api.extension.ParameterResolver;
import org.junit.jupiter.api.extension.ReflectiveInvocationContext;
import org.junit.jupiter.api.extension.TestExecutionExceptionHandler;
import org.junit.platform.commons.support.AnnotationSupport;

/** The extension behind {@link PhaseLoopTest}, which {@code @ExtendWith} may also name. */
public final class PhaseLoopExtension
        implements BeforeEachCallback,
                AfterEachCallback,
                ParameterResolver,
                InvocationInterceptor,
                TestExecutionExceptionHandler {
    static final Namespace NAMESPACE = Namespace.create(PhaseLoopExtension.class);

    private static final Map<Class<?>, Function<TestLoop, Object>> PARAMETERS =
            Map.of(PhaseLoop.class, TestLoop::loop, LoopDriver.class, TestLoop::driver, OrderLog.class, TestLoop::log);

    /** An extension that keeps no state of its own, so that tests may share it. */
    public PhaseLoopExtension() {}

    /** For other extensions: the test's loop, from this one's {@code beforeEach} to its {@code afterEach}. */
    public static Optional<PhaseLoop> loopOf(ExtensionContext test) {
        return current(test).map(TestLoop::loop);
    }

    @Override
    public void beforeEach(ExtensionContext context) throws InterruptedException {
        if (!isFactory(context)) {
            context.getStore(NAMESPACE)
                    .put(TestLoop.class, open(context.getRequiredTestMethod().getName(), context));
        }
    }

    @Override
    public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
        return PARAMETERS.containsKey(parameter.getParameter().getType());
    }

    @Override
    public Object resolveParameter(ParameterContext parameter, ExtensionContext context) {
        TestLoop test = current(context)
                .orElseThrow(() -> new ParameterResolutionException("Each test has a loop of its own, so there is none"
                        + " for " + parameter.getDeclaringExecutable()
                        + (isFactory(context)
                                ? ", which serves a @TestFactory. Make each of its tests with DynamicLoopTest.loopTest()."
                                : ". Take it in the test or in a @BeforeEach method.")));
        return Objects.requireNonNull(PARAMETERS.get(parameter.getParameter().getType()))
                .apply(test);
    }

    @Override
    public void interceptBeforeEachMethod(
            Invocation<Void> invocation, ReflectiveInvocationContext<Method> call, ExtensionContext context)
            throws Throwable {
        invoke(invocation, call, context);
    }

    @Override
    public void interceptTestMethod(
            Invocation<Void> invocation, ReflectiveInvocationContext<Method> call, ExtensionContext context)
            throws Throwable {
        invoke(invocation, call, context);
    }

    @Override
    public void interceptTestTemplateMethod(
            Invocation<Void> invocation, ReflectiveInvocationContext<Method> call, ExtensionContext context)
            throws Throwable {
        invoke(invocation, call, context);
    }

    @Override
    public void interceptAfterEachMethod(
            Invocation<Void> invocation, ReflectiveInvocationContext<Method> call, ExtensionContext context)
            throws Throwable {
        invoke(invocation, call, context);
    }

    @Override
    public void interceptDynamicTest(
            Invocation<Void> invocation, DynamicTestInvocationContext call, ExtensionContext context)
            throws InterruptedException {
        TestLoop test = open(context.getDisplayName(), context);
        if (call.getExecutable() instanceof DynamicLoopTest.Body body) {
            invocation.skip();
            body.runOn(test);
        } else {
            test.run(invocation::proceed);
        }
    }

    @Override
    public void handleTestExecutionException(ExtensionContext context, Throwable failure) throws Throwable {
        throw current(context).map(test -> test.explain(failure)).orElse(failure);
    }

    @Override
    public void afterEach(ExtensionContext context) {
        TestLoop test = context.getStore(NAMESPACE).remove(TestLoop.class, TestLoop.class);
        if (test != null) {
            test.finish(context.getExecutionException().isPresent());
        }
    }

    private static void invoke(
            Invocation<Void> invocation, ReflectiveInvocationContext<Method> call, ExtensionContext context)
            throws Throwable {
        Optional<TestLoop> test = current(context);
        if (test.isPresent() && SuspendingMethods.suspends(call.getExecutable())) {
            test.get().checkThread();
            invocation.skip();
            SuspendingMethods.run(test.get().driver(), call);
            return;
        }
        // A fixture that takes nothing of the loop may run anywhere.
        if (call.getExecutable().equals(context.getRequiredTestMethod())
                || call.getArguments().stream()
                        .anyMatch(each -> each != null && PARAMETERS.containsKey(each.getClass()))) {
            test.ifPresent(TestLoop::checkThread);
        }
        invocation.proceed();
    }

    private static TestLoop open(String name, ExtensionContext context) throws InterruptedException {
        Optional<PhaseLoopTest> options = nearestAnnotation(context);
        Limits limits = options.map(
                        test -> new Limits(test.runawayLimit(), Duration.ofMillis(test.realTimeLimitMillis())))
                .orElse(Limits.DEFAULT);
        Choices choices = context.getStore(NAMESPACE).get(Choices.class, Choices.class);
        if (choices != null) {
            return new Trial(name, limits, choices);
        }
        for (SharedLoop.Source source : ServiceLoader.load(SharedLoop.Source.class)) {
            Optional<SharedLoop> shared = source.loopFor(context);
            if (shared.isPresent()) {
                return shared.get().takeTurn(limits.realTime());
            }
        }
        boolean real = options.filter(PhaseLoopTest::realClock).isPresent();
        return new Trial(name, limits, real ? VirtualClock.followingRealTime() : new VirtualClock());
    }

    private static Optional<TestLoop> current(ExtensionContext context) {
        return Optional.ofNullable(context.getStore(NAMESPACE).get(TestLoop.class, TestLoop.class));
    }

    private static boolean isFactory(ExtensionContext context) {
        return AnnotationSupport.isAnnotated(context.getTestMethod(), TestFactory.class);
    }

    /** The method's, its class's, then an enclosing class's. */
    private static Optional<PhaseLoopTest> nearestAnnotation(ExtensionContext context) {
        return AnnotationSupport.findAnnotation(context.getElement(), PhaseLoopTest.class)
                .or(() -> context.getParent().flatMap(PhaseLoopExtension::nearestAnnotation));
    }
}
