package io.phaseloop.async.woven;

import static io.phaseloop.internal.Checks.required;
import static java.util.Objects.requireNonNull;

import io.phaseloop.Promise;
import io.phaseloop.async.AsyncIterable;
import io.phaseloop.async.AsyncIterator;
import io.phaseloop.async.Next;
import java.util.Iterator;
import java.util.concurrent.Flow;
import org.jspecify.annotations.Nullable;

/** One for-await loop. The compiled loop knows it as an {@code Iterator}, so the weaver's calls are static. */
@SuppressWarnings("IterableAndIterator") // It is made for one loop.
public final class ForAwait implements Iterable<@Nullable Object>, Iterator<@Nullable Object> {
    private final AsyncIterator<?> source;

    /** The value on its way to the loop's variable, or the failure that is ending the loop. */
    private @Nullable Object held;

    private ForAwait(AsyncIterator<?> source) {
        this.source = source;
    }

    /** Begins a loop. */
    public static Iterable<?> forAwait(AsyncIterable<?> source) {
        return new ForAwait(required(source, "forAwait", "source").asyncIterator());
    }

    /** Begins a loop. */
    public static Iterable<?> forAwait(Flow.Publisher<?> source) {
        return forAwait(AsyncIterable.from(required(source, "forAwait", "source")));
    }

    /** What each turn awaits. */
    public static Promise<?> request(Iterator<?> loop) {
        return requireNonNull(((ForAwait) loop).source.next(), "An AsyncIterator's next() returned null.");
    }

    /** Takes what was awaited, and answers for {@code hasNext()}. */
    public static boolean receive(Object answer, Iterator<?> loop) {
        Next<?> next = (Next<?>) answer;
        if (next.done()) {
            return false;
        }
        ((ForAwait) loop).held = next.value();
        return true;
    }

    /** What a loop that is left early awaits. */
    public static Promise<?> close(Iterator<?> loop) {
        return ((ForAwait) loop).source.close();
    }

    /** Keeps what the loop's body threw while the source closes. */
    public static void bodyFailed(Throwable failure, Iterator<?> loop) {
        ((ForAwait) loop).held = failure;
    }

    /** What to throw once the source has closed, or has failed to. */
    @SuppressWarnings("ReferenceEquality") // A failure cannot suppress itself.
    public static Throwable failure(@Nullable Throwable closeFailure, Iterator<?> loop) throws Throwable {
        Throwable failure = (Throwable) requireNonNull(loop.next());
        if (closeFailure != null && closeFailure != failure) {
            ReturnSignal.suppress(failure, closeFailure);
        }
        return failure;
    }

    @Override
    public Iterator<@Nullable Object> iterator() {
        return this;
    }

    @Override
    public boolean hasNext() {
        throw new IllegalStateException("Only a for loop can read forAwait(). Await the source's next() instead.");
    }

    @Override
    public @Nullable Object next() {
        Object value = held;
        held = null;
        return value;
    }
}
