package io.phaseloop.test.internal;

import io.phaseloop.LoopDriver;
import io.phaseloop.coroutines.RunPhaseLoopKt;
import io.phaseloop.internal.Failures;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.extension.ExtensionConfigurationException;
import org.junit.jupiter.api.extension.ReflectiveInvocationContext;

/** Runs a {@code suspend fun} as the body of {@code runTest}. JUnit 6 would block the loop's thread on it. */
public final class SuspendingMethods {
    private SuspendingMethods() {}

    public static boolean suspends(Method method) {
        Class<?>[] parameters = method.getParameterTypes();
        return parameters.length > 0
                && parameters[parameters.length - 1].getName().equals("kotlin.coroutines.Continuation");
    }

    public static void run(LoopDriver driver, ReflectiveInvocationContext<Method> call) {
        if (!Library.isLoadable("io.phaseloop.coroutines.RunPhaseLoopKt")) {
            throw new ExtensionConfigurationException(call.getExecutable().getName()
                    + " is a suspend fun, which runs on the test's loop. Add io.phaseloop:loop-coroutines.");
        }
        Coroutine.run(driver, call);
    }

    /** Apart, so that the class above loads without Kotlin. */
    private static final class Coroutine {
        static void run(LoopDriver driver, ReflectiveInvocationContext<Method> call) {
            Method method = call.getExecutable();
            method.setAccessible(true);
            RunPhaseLoopKt.runTest(driver, (scope, loop, continuation) -> {
                List<Object> arguments = new ArrayList<>(call.getArguments());
                arguments.add(continuation);
                try {
                    return method.invoke(call.getTarget().orElse(null), arguments.toArray());
                } catch (InvocationTargetException e) {
                    throw Failures.rethrow(e.getTargetException());
                } catch (IllegalAccessException e) {
                    throw new LinkageError("Cannot call " + method, e);
                }
            });
        }
    }
}
