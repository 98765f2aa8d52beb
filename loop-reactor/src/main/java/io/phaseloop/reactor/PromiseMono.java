package io.phaseloop.reactor;

import io.phaseloop.AbortSignal;
import io.phaseloop.PhaseLoop;
import io.phaseloop.Promise;
import io.phaseloop.function.CheckedFunction;
import io.phaseloop.spi.PromiseCall;
import io.phaseloop.spi.SchedulerPort;
import org.jspecify.annotations.Nullable;
import reactor.core.CoreSubscriber;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Operators;

/** The source of {@code fromPromise}. {@code Mono.create} would not discard a value that races with a cancellation. */
final class PromiseMono<T> extends Mono<T> {
    private final PhaseLoop loop;
    private final CheckedFunction<AbortSignal, ? extends Promise<? extends @Nullable T>> function;

    private PromiseMono(
            PhaseLoop loop, CheckedFunction<AbortSignal, ? extends Promise<? extends @Nullable T>> function) {
        this.loop = loop;
        this.function = function;
    }

    static <T> Mono<T> of(
            PhaseLoop loop, CheckedFunction<AbortSignal, ? extends Promise<? extends @Nullable T>> function) {
        return onAssembly(new PromiseMono<T>(loop, function));
    }

    @Override
    public void subscribe(CoreSubscriber<? super T> subscriber) {
        Call subscription = new Call(subscriber);
        subscriber.onSubscribe(subscription);
        subscription.call.start();
    }

    private final class Call extends Operators.MonoSubscriber<T, T> {
        private final PromiseCall call;

        Call(CoreSubscriber<? super T> subscriber) {
            super(subscriber);
            this.call = SchedulerPort.of(loop)
                    .<@Nullable T>newCall(
                            this::callFunction,
                            this::succeed,
                            this::onError,
                            late -> Operators.onDiscard(late, currentContext()));
        }

        @Override
        public void cancel() {
            super.cancel();
            call.cancel();
        }

        private Promise<? extends @Nullable T> callFunction(AbortSignal signal) throws Exception {
            return CallersContext.call(currentContext(), () -> function.apply(signal));
        }

        private void succeed(@Nullable T result) {
            if (result == null) {
                onComplete();
            } else {
                complete(result);
            }
        }
    }
}
