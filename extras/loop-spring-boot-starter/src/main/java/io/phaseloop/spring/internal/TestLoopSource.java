package io.phaseloop.spring.internal;

import io.phaseloop.test.SharedLoop;
import java.util.Optional;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.springframework.test.context.BootstrapWith;
import org.springframework.test.context.TestContextAnnotationUtils;
import org.springframework.test.context.junit.jupiter.SpringExtension;
import org.springframework.util.ClassUtils;

/** Hands the test kit the loop of a Spring Boot test's context. */
public final class TestLoopSource implements SharedLoop.Source {
    @Override
    public Optional<SharedLoop> loopFor(ExtensionContext test) {
        // The kit asks this of every test, with or without Spring's test support.
        ClassLoader classes = test.getRequiredTestClass().getClassLoader();
        return ClassUtils.isPresent("org.springframework.test.context.BootstrapWith", classes)
                ? FromContext.loopFor(test)
                : Optional.empty();
    }

    private static final class FromContext {
        static Optional<SharedLoop> loopFor(ExtensionContext test) {
            if (!TestContextAnnotationUtils.hasAnnotation(test.getRequiredTestClass(), BootstrapWith.class)) {
                return Optional.empty();
            }
            return Optional.ofNullable(SpringExtension.getApplicationContext(test)
                    .getBeanProvider(SharedLoop.class)
                    .getIfAvailable());
        }
    }
}
