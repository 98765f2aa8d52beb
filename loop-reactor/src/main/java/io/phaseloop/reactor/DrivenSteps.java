package io.phaseloop.reactor;

import io.phaseloop.internal.Failures;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import reactor.core.Exceptions;
import reactor.test.StepVerifier;

/**
 * Stands before a verifier's steps, to send each {@code verify} to the {@link VerifierThread} and each {@code then} back
 * from it. A proxy, because the steps are some fifty methods that differ between versions of Reactor.
 */
final class DrivenSteps implements InvocationHandler {
    /** The steps that act as soon as the one before them has, without waiting for a signal. */
    private static final Set<String> ACTIONS =
            Set.of("then", "thenAwait", "thenRequest", "thenCancel", "expectNoEvent", "expectTimeout", "verifyTimeout");

    private final Object steps;
    private final VerifierThread thread;
    private @Nullable Task lastStep;

    private DrivenSteps(Object steps, VerifierThread thread) {
        this.steps = steps;
        this.thread = thread;
    }

    @SuppressWarnings("unchecked")
    static <T> StepVerifier.FirstStep<T> around(StepVerifier.FirstStep<T> steps, VerifierThread thread) {
        return (StepVerifier.FirstStep<T>) proxy(StepVerifier.FirstStep.class, steps, thread);
    }

    private static Object proxy(Class<?> type, Object steps, VerifierThread thread) {
        return Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, new DrivenSteps(steps, thread));
    }

    @Override
    public Object invoke(Object proxy, Method method, Object @Nullable [] given) {
        String name = method.getName();
        Object[] arguments = given == null ? new Object[0] : given;
        if (lastStep != null && !name.equals("as")) {
            lastStep.isFollowed = ACTIONS.contains(name);
            lastStep = null;
        }
        if (name.equals("then") && arguments[0] instanceof Runnable action) {
            lastStep = new Task(action);
            arguments[0] = lastStep;
        }
        Object result = name.startsWith("verify") ? verify(method, arguments) : call(method, arguments);
        if (result.equals(steps)) {
            return proxy;
        }
        return result instanceof StepVerifier ? proxy(StepVerifier.class, result, thread) : result;
    }

    private Object verify(Method method, Object[] arguments) {
        try {
            return thread.call(() -> call(method, arguments), !method.getName().equals("verifyLater"));
        } catch (Exception failure) {
            // The loop throws a checked exception as it is, which a proxy may not.
            throw Exceptions.propagate(failure);
        }
    }

    private Object call(Method method, Object[] arguments) {
        try {
            return method.invoke(steps, arguments);
        } catch (InvocationTargetException e) {
            throw Failures.rethrow(e.getTargetException());
        } catch (IllegalAccessException e) {
            throw new LinkageError("Cannot call " + method, e);
        }
    }

    private final class Task implements Runnable {
        private final Runnable action;
        private boolean isFollowed;

        Task(Runnable action) {
            this.action = action;
        }

        @Override
        public void run() {
            thread.runTask(action, isFollowed);
        }
    }
}
