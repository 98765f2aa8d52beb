package io.phaseloop.reactor;

import java.util.function.Supplier;
import org.reactivestreams.Publisher;
import org.reactivestreams.Subscriber;
import org.reactivestreams.Subscription;
import reactor.core.CoreSubscriber;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Operators;
import reactor.util.context.Context;

/** The source under verification. It is assembled, subscribed to, asked and cancelled on the driver's thread. */
record DrivenSource<T>(Supplier<? extends Publisher<? extends T>> scenario, VerifierThread thread)
        implements Publisher<T> {
    @Override
    public void subscribe(Subscriber<? super T> verifier) {
        thread.subscribe(() ->
                Flux.<T>from(scenario.get()).subscribe(new Requests<T>(Operators.toCoreSubscriber(verifier), thread)));
    }

    private static final class Requests<T> implements CoreSubscriber<T>, Subscription {
        private final CoreSubscriber<? super T> verifier;
        private final VerifierThread thread;
        private Subscription subscription = Operators.emptySubscription();

        Requests(CoreSubscriber<? super T> verifier, VerifierThread thread) {
            this.verifier = verifier;
            this.thread = thread;
        }

        @Override
        public Context currentContext() {
            return verifier.currentContext();
        }

        @Override
        public void onSubscribe(Subscription upstream) {
            subscription = upstream;
            verifier.onSubscribe(this);
        }

        @Override
        public void onNext(T value) {
            verifier.onNext(value);
        }

        @Override
        public void onError(Throwable failure) {
            verifier.onError(failure);
        }

        @Override
        public void onComplete() {
            verifier.onComplete();
        }

        @Override
        public void request(long count) {
            thread.onDriver(() -> {
                subscription.request(count);
                thread.runWhatIsDue();
            });
        }

        @Override
        public void cancel() {
            thread.onDriver(subscription::cancel);
        }
    }
}
