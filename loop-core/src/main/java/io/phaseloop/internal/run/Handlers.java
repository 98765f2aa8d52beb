package io.phaseloop.internal.run;

import io.phaseloop.Promise;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The builder's handlers, each null if it was not set.
 *
 * @param onUncaught for what a callback throws
 * @param onUnhandledRejection for a rejected promise with no handler
 * @param onRejectionHandled for one that gets a handler after that
 */
public record Handlers(
        @Nullable Consumer<? super Throwable> onUncaught,
        @Nullable BiConsumer<? super Throwable, ? super Promise<?>> onUnhandledRejection,
        @Nullable Consumer<? super Promise<?>> onRejectionHandled) {}
