package io.phaseloop.test.internal;

import io.phaseloop.Registration;
import java.lang.reflect.Field;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Publisher;
import reactor.core.Exceptions;
import reactor.core.Scannable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Hooks;
import reactor.core.publisher.Mono;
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
                OutsideWork.reportIfCreated(operator, operator instanceof Mono ? Mono.class : Flux.class);
                reportForeignSources(operator);
            }
            return operator;
        });
        return () -> {
            Schedulers.resetOnScheduleHook(KEY);
            Hooks.resetOnEachOperator(KEY);
        };
    }

    /** Goes up the whole chain, since that may have been put together before the run. */
    private static void reportForeignSources(Object operator) {
        Object source = operator;
        while (source instanceof Publisher) {
            OutsideWork.reportIfForeign(source);
            source = Scannable.from(source).scanUnsafe(Scannable.Attr.PARENT);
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
