package io.phaseloop.reactor.internal;

import io.phaseloop.Registration;
import io.phaseloop.spi.LastResort;
import java.lang.reflect.Field;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import reactor.core.Exceptions;
import reactor.core.publisher.Hooks;
import reactor.core.publisher.Operators;
import reactor.core.scheduler.Schedulers;
import reactor.util.Loggers;

/** Diverts dropped errors and the failures of scheduler tasks. Hooks that were there go on hearing them. */
public final class ReactorLastResort implements LastResort.Library {
    private static final String KEY = ReactorLastResort.class.getName();

    @Override
    public Registration divert() {
        Consumer<? super Throwable> before = errorDroppedHook();
        Hooks.onErrorDropped(failure -> {
            if (!LastResort.offer(unwrap(failure)) && before == null) {
                Loggers.getLogger(Operators.class).error("Operator called default onErrorDropped", failure);
            }
        });
        Schedulers.onHandleError(KEY, (thread, failure) -> LastResort.offer(failure));
        return () -> {
            Schedulers.resetOnHandleError(KEY);
            Hooks.resetOnErrorDropped();
            if (before != null) {
                Hooks.onErrorDropped(before);
            }
        };
    }

    private static Throwable unwrap(Throwable failure) {
        Throwable cause = failure.getCause();
        return cause != null && Exceptions.isErrorCallbackNotImplemented(failure) ? cause : failure;
    }

    /** Reactor can only clear all these hooks at once, and has no getter by which to put back the application's. */
    @SuppressWarnings("unchecked")
    private static @Nullable Consumer<? super Throwable> errorDroppedHook() {
        try {
            Field hook = Hooks.class.getDeclaredField("onErrorDroppedHook");
            hook.setAccessible(true);
            return (Consumer<? super Throwable>) hook.get(null);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("This version of Reactor keeps its onErrorDropped hook in an unknown place", e);
        }
    }
}
