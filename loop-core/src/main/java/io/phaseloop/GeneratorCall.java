package io.phaseloop;

import static io.phaseloop.internal.Checks.required;
import static java.util.Objects.requireNonNull;

import io.phaseloop.async.AsyncGenerator;
import io.phaseloop.async.AsyncIterable;
import io.phaseloop.async.AsyncIterator;
import io.phaseloop.async.GeneratorBody;
import io.phaseloop.async.Next;
import io.phaseloop.async.Yielder;
import io.phaseloop.async.woven.Frame;
import io.phaseloop.async.woven.ReturnSignal;
import io.phaseloop.async.woven.WovenBody;
import io.phaseloop.internal.Failures;
import java.util.ArrayDeque;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/**
 * One call of an async generator function. It serves its reader's requests one at a time, and awaits wherever ECMAScript
 * does: the value of each yield, and that of each {@code return()}.
 *
 * <p>A request is what the yield will do: return if it is null, and otherwise throw it.
 */
final class GeneratorCall<T extends @Nullable Object> extends Awaiter
        implements AsyncGenerator<T>, Yielder<T>, Frame.Yields {
    private static final Thrown RETURN = new Thrown(ReturnSignal.INSTANCE);

    /** What the wait that is in progress is for. */
    private enum Step {
        AWAIT,
        YIELD,
        RETURN,
        DELEGATE,
        CLOSE_DELEGATE
    }

    private record Waiting<T extends @Nullable Object>(
            @Nullable Thrown request, Promise<Next<T>> answer) {}

    private final Queue<Waiting<T>> waiting = new ArrayDeque<>(0);

    /** The answer to the request that is being served. */
    private @Nullable Promise<Next<T>> answer;

    /** The source of a {@code yieldAll}, which gets the requests until it ends. */
    private @Nullable AsyncIterator<?> delegate;

    /** What the {@code yieldAll} does when its source has closed. */
    private @Nullable Thrown afterDelegate;

    private Step step = Step.AWAIT;
    private boolean started;
    private boolean ended;

    GeneratorCall(GeneratorBody<T> body) {
        super("generator");
        if (body instanceof WovenBody woven) {
            woven.load(this);
        } else {
            begin(
                    0,
                    (frame, outcome) -> {
                        body.run(this);
                        return null;
                    },
                    "");
        }
    }

    @Override
    public Promise<Next<T>> next() {
        return ask("next", null);
    }

    @Override
    public Promise<Next<T>> close() {
        return ask("close", RETURN);
    }

    @Override
    public Promise<Next<T>> fail(Throwable reason) {
        return ask("fail", new Thrown(required(reason, "fail", "reason")));
    }

    private Promise<Next<T>> ask(String method, @Nullable Thrown request) {
        Promise<Next<T>> promise = newPromise(method);
        if (answer == null) {
            serve(request, promise);
            serveWaiting();
        } else {
            waiting.add(new Waiting<>(request, promise));
        }
        return promise;
    }

    private void serveWaiting() {
        while (answer == null && !waiting.isEmpty()) {
            Waiting<T> next = waiting.remove();
            serve(next.request(), next.answer());
        }
    }

    private void serve(@Nullable Thrown request, Promise<Next<T>> promise) {
        answer = promise;
        if (!started && request != null) {
            end();
        }
        started = true;
        if (RETURN.equals(request)) {
            step = Step.RETURN;
            waitForValue(null);
        } else {
            pass(request);
        }
    }

    /** Gives the request to whoever must answer it. */
    private void pass(@Nullable Thrown request) {
        if (ended) {
            finish(request == null ? null : request.failure());
        } else if (delegate == null) {
            resume(request);
        } else {
            try {
                askDelegate(delegate, request);
            } catch (Throwable failure) {
                leaveDelegate(new Thrown(Failures.unlessFatal(failure)));
            }
        }
    }

    @Override
    void wake(@Nullable Object outcome) {
        switch (step) {
            case AWAIT -> resume(outcome);
            case YIELD -> yielded(outcome);
            case RETURN -> pass(RETURN);
            case DELEGATE, CLOSE_DELEGATE -> delegateAnswered(outcome);
        }
        serveWaiting();
    }

    @SuppressWarnings("ReferenceEquality")
    private void resume(@Nullable Object outcome) {
        step = Step.AWAIT;
        try {
            if (run(outcome) != this) {
                finish(null);
            }
        } catch (Throwable failure) {
            finish(Failures.unlessFatal(failure));
        }
    }

    @SuppressWarnings("NullAway") // It cannot see that the value type may be nullable.
    private void yielded(@Nullable Object outcome) {
        if (outcome instanceof Thrown) {
            resume(outcome);
        } else {
            reply(PromiseState.FULFILLED, Next.of(outcome));
        }
    }

    private void finish(@Nullable Throwable failure) {
        end();
        if (failure == null || failure instanceof ReturnSignal) {
            reply(PromiseState.FULFILLED, Next.end());
        } else {
            reply(PromiseState.REJECTED, failure);
        }
    }

    private void end() {
        ended = true;
        release();
    }

    private void reply(byte outcome, Object result) {
        requireNonNull(answer).settle(outcome, result);
        answer = null;
    }

    @Override
    public void beginYield(@Nullable Object value) {
        waitForValue(value);
        step = Step.YIELD;
    }

    @Override
    public void beginYieldCompose(Promise<?> promise) {
        waitFor(promise);
        step = Step.YIELD;
    }

    @Override
    public void beginYieldAll(AsyncIterable<?> source) {
        AsyncIterator<?> iterator = source.asyncIterator();
        askDelegate(iterator, null);
        delegate = iterator;
    }

    /** A source that cannot take a failure is closed, and then the {@code yieldAll} throws it. */
    private void askDelegate(AsyncIterator<?> source, @Nullable Thrown request) {
        Step next = Step.DELEGATE;
        afterDelegate = null;
        if (request == null) {
            waitFor(source.next());
        } else if (!RETURN.equals(request) && source instanceof AsyncGenerator<?> generator) {
            waitFor(generator.fail(request.failure()));
        } else {
            waitFor(source.close());
            afterDelegate = request;
            next = RETURN.equals(request) ? Step.DELEGATE : Step.CLOSE_DELEGATE;
        }
        step = next;
    }

    private void delegateAnswered(@Nullable Object outcome) {
        if (outcome instanceof Thrown failure) {
            leaveDelegate(failure);
        } else if (!(outcome instanceof Next<?> next)) {
            leaveDelegate(new Thrown(new NullPointerException("An AsyncIterator answered null, not a Next.")));
        } else if (next.done() || step == Step.CLOSE_DELEGATE) {
            leaveDelegate(afterDelegate);
        } else {
            reply(PromiseState.FULFILLED, next);
        }
    }

    private void leaveDelegate(@Nullable Thrown outcome) {
        delegate = null;
        resume(outcome);
    }

    @Override
    @Nullable
    Promise<?> pendingResult() {
        return answer;
    }

    @Override
    @SuppressWarnings("NamedLikeContextualKeyword")
    public void yield(T value) {
        throw Async.notWoven("yield");
    }

    @Override
    public void yieldCompose(Promise<? extends T> promise) {
        throw Async.notWoven("yieldCompose");
    }

    @Override
    public void yieldAll(AsyncIterable<? extends T> source) {
        throw Async.notWoven("yieldAll");
    }
}
