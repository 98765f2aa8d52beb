package io.phaseloop.rxjava.internal;

import io.phaseloop.Registration;
import io.phaseloop.spi.LastResort;
import io.reactivex.rxjava3.exceptions.OnErrorNotImplementedException;
import io.reactivex.rxjava3.exceptions.UndeliverableException;
import io.reactivex.rxjava3.functions.Consumer;
import io.reactivex.rxjava3.plugins.RxJavaPlugins;

/** Diverts {@code RxJavaPlugins.onError}. A handler that was there goes on hearing it. */
public final class RxLastResort implements LastResort.Library {
    @Override
    public Registration divert() {
        Consumer<? super Throwable> before = RxJavaPlugins.getErrorHandler();
        RxJavaPlugins.setErrorHandler(failure -> {
            boolean taken = LastResort.offer(unwrap(failure));
            if (before != null) {
                before.accept(failure);
            } else if (!taken) {
                Thread thread = Thread.currentThread();
                thread.getUncaughtExceptionHandler().uncaughtException(thread, failure);
            }
        });
        return () -> RxJavaPlugins.setErrorHandler(before);
    }

    private static Throwable unwrap(Throwable failure) {
        Throwable cause = failure.getCause();
        boolean wrapped =
                failure instanceof UndeliverableException || failure instanceof OnErrorNotImplementedException;
        return wrapped && cause != null ? cause : failure;
    }
}
