package io.phaseloop.reactor;

import io.phaseloop.AsyncLocal;
import java.util.concurrent.Callable;
import reactor.util.context.Context;

/** Carries a subscriber's {@link Context} through callbacks and promises, which have no subscriber to ask. */
final class CallersContext {
    private static final AsyncLocal<Context> CURRENT = new AsyncLocal<>();

    private CallersContext() {}

    static Context current() {
        Context context = CURRENT.get();
        return context == null ? Context.empty() : context;
    }

    /** An empty context also replaces the one that is here, which may be another request's. */
    static <R> R call(Context context, Callable<R> action) throws Exception {
        return context.isEmpty() && CURRENT.get() == null ? action.call() : CURRENT.call(context, action);
    }
}
