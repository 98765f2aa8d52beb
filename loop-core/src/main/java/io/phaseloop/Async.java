package io.phaseloop;

import static io.phaseloop.internal.Checks.required;

import io.phaseloop.async.AsyncAction;
import io.phaseloop.async.AsyncBody;
import io.phaseloop.async.AsyncGenerator;
import io.phaseloop.async.AsyncIterable;
import io.phaseloop.async.GeneratorBody;
import java.util.concurrent.Flow;
import org.jspecify.annotations.Nullable;

/**
 * JavaScript's {@code async}, {@code await}, async generators and {@code for await}, with its exact count of microtasks.
 *
 * <pre>{@code
 * Promise<User> load(String id) {
 *     return async(() -> parse(await(fetch(id))));
 * }
 * }</pre>
 *
 * <p>The weaver in {@code loop-async} turns each body into a state machine as it is compiled, so an await holds no
 * thread. Like a promise's handler, a waiting function does not keep the loop alive, and is garbage once nothing can
 * settle what it waits for. Loop thread only.
 */
public final class Async {
    private Async() {}

    /** Calls an async function. The body starts at once, and what it returns or throws settles the promise. */
    @SuppressWarnings("FunctionalInterfaceClash") // The compiler tells them apart by whether the lambda has a value.
    public static <T extends @Nullable Object> Promise<T> async(AsyncBody<? extends T> body) {
        return new AsyncCall<T>("async", false).start(required(body, "async", "body"));
    }

    /** Like {@link #async(AsyncBody)}, for a body with no value. */
    @SuppressWarnings("FunctionalInterfaceClash")
    public static Promise<@Nullable Void> async(AsyncAction body) {
        return new AsyncCall<@Nullable Void>("async", false).start(required(body, "async", "body"));
    }

    /** Like {@link #async(AsyncBody)}, for a body that returns a promise to follow, which takes two more microtasks. */
    public static <T extends @Nullable Object> Promise<T> asyncCompose(AsyncBody<? extends Promise<? extends T>> body) {
        return new AsyncCall<T>("asyncCompose", true).start(required(body, "asyncCompose", "body"));
    }

    /**
     * Suspends the async body until one microtask after the promise is settled, even if it is already. Returns its value,
     * or throws its reason as it is. As in JavaScript, {@code await(null)} waits for one microtask.
     */
    @SuppressWarnings("DoNotCallSuggester") // The weaver replaces each call.
    public static <T extends @Nullable Object> T await(@Nullable Promise<T> promise) throws Exception {
        throw notWoven("await");
    }

    /**
     * JavaScript's {@code for await}, written {@code for (T value : forAwait(source))} in an async body. Each turn awaits
     * the next value. Leaving the loop early, by a jump, a return or an exception, closes the source and awaits that.
     */
    @SuppressWarnings("DoNotCallSuggester")
    public static <T extends @Nullable Object> Iterable<T> forAwait(AsyncIterable<T> source) throws Exception {
        throw notWoven("forAwait");
    }

    /** Like {@link #forAwait(AsyncIterable)}, over {@link AsyncIterable#from(Flow.Publisher) a publisher}. */
    @SuppressWarnings("DoNotCallSuggester")
    public static <T> Iterable<T> forAwait(Flow.Publisher<T> source) throws Exception {
        throw notWoven("forAwait");
    }

    /** Calls an async generator function. The body starts when the first value is asked for. */
    public static <T extends @Nullable Object> AsyncGenerator<T> generator(GeneratorBody<T> body) {
        return new GeneratorCall<>(required(body, "generator", "body"));
    }

    /** An error, so that the body's own {@code catch (Exception e)} does not hide it. */
    static LinkageError notWoven(String method) {
        return new LinkageError(method + "() was called from code that has not been woven. Add io.phaseloop:loop-async"
                + " to annotationProcessorPaths in Maven, or as an annotationProcessor in Gradle, and compile again."
                + " If an IDE compiles by itself, run with -javaagent:loop-async.jar.");
    }
}
