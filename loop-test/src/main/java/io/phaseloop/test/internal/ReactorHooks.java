package io.phaseloop.test.internal;

import io.phaseloop.Registration;
import java.lang.reflect.Field;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import reactor.core.Exceptions;
import reactor.core.Scannable;
import reactor.core.publisher.Hooks;
import reactor.core.publisher.Operators;
import reactor.core.scheduler.Schedulers;
import reactor.util.Loggers;

/** The kit's hooks into Reactor. Those of the application go on hearing all that they did. */
final class ReactorHooks implements Library {
    private static final String KEY = ReactorHooks.class.getName();

    private @Nullable Diversion diversion;

    @Override
    public void divertErrors() {
        if (diversion == null || !diversion.isLast()) {
            diversion = new Diversion();
        }
        Schedulers.onHandleError(KEY, (thread, failure) -> LastResort.offer(failure));
    }

    @Override
    public void restoreErrors() {
        Schedulers.resetOnHandleError(KEY);
        if (diversion != null && diversion.isLast()) {
            Hooks.resetOnErrorDropped();
            if (diversion.before != null) {
                Hooks.onErrorDropped(diversion.before);
            }
        }
        diversion = null;
    }

    @Override
    public Throwable unwrap(Throwable failure) {
        Throwable cause = failure.getCause();
        return cause != null && Exceptions.isErrorCallbackNotImplemented(failure) ? cause : failure;
    }

    @Override
    public Registration watchOutsideWork() {
        Schedulers.onScheduleHook(KEY, task -> {
            if (OutsideWork.isWatched()
                    && OutsideWork.callerOf(Schedulers.class, name -> false)
                            .startsWith(Schedulers.class.getPackageName())) {
                OutsideWork.report("a task on a scheduler of Reactor's");
            }
            return task;
        });
        Hooks.onEachOperator(KEY, operator -> {
            if (OutsideWork.isWatched()) {
                reportIfOutside(operator);
                reportIfOutside(Scannable.from(operator).scanUnsafe(Scannable.Attr.PARENT));
            }
            return operator;
        });
        return () -> {
            Schedulers.resetOnScheduleHook(KEY);
            Hooks.resetOnEachOperator(KEY);
        };
    }

    /** A future, or a source from another library, such as an HTTP client's, has threads behind it. */
    private static void reportIfOutside(@Nullable Object source) {
        if (source == null) {
            return;
        }
        String name = source.getClass().getName();
        if (name.equals("reactor.core.publisher.MonoCompletionStage")) {
            OutsideWork.report("a Mono of a future");
        } else if (Stream.of("reactor.core.", "reactor.test.", "org.reactivestreams.", "io.reactivex.", "io.phaseloop.")
                .noneMatch(name::startsWith)) {
            OutsideWork.report("the source " + name);
        }
    }

    /** Reactor can only append a hook or clear them all, and has no getter by which to put back the application's. */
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

    private static final class Diversion {
        private final @Nullable Consumer<? super Throwable> before = errorDroppedHook();
        private final @Nullable Consumer<? super Throwable> after;

        Diversion() {
            Hooks.onErrorDropped(this::hear);
            after = errorDroppedHook();
        }

        @SuppressWarnings("ReferenceEquality")
        boolean isLast() {
            return errorDroppedHook() == after;
        }

        private void hear(Throwable failure) {
            if (!LastResort.offer(failure) && before == null && isLast()) {
                Loggers.getLogger(Operators.class).error("Operator called default onErrorDropped", failure);
            }
        }
    }
}
