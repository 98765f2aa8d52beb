package io.phaseloop.reactor;

import static io.phaseloop.spi.Arguments.required;

import io.phaseloop.LoopDriver;
import io.phaseloop.Registration;
import io.phaseloop.spi.LoopPort;
import io.phaseloop.spi.TestKit;
import java.time.Duration;
import java.util.function.Supplier;
import org.reactivestreams.Publisher;
import org.reactivestreams.Subscription;
import reactor.core.CoreSubscriber;
import reactor.core.publisher.Flux;
import reactor.core.publisher.FluxOperator;
import reactor.core.publisher.Operators;
import reactor.test.StepVerifier;
import reactor.test.scheduler.VirtualTimeScheduler;
import reactor.util.context.Context;

/** {@link StepVerifier} on a loop's virtual clock. It needs {@code reactor-test}, and the driver's thread. */
@SuppressWarnings("exports") // Only those who use this class should need reactor-test.
public final class ReactorTesting {
    private ReactorTesting() {}

    /**
     * Like {@link StepVerifier#withVirtualTime}, but {@code thenAwait} and {@code expectNoEvent} advance the driver. While
     * it verifies, the loop is {@linkplain ReactorLoop#install installed}, so assemble the publisher in the supplier.
     *
     * <p>What is due without a delay runs after the subscription and after each request. After a {@code then} that
     * queues work on the loop, add {@code thenAwait()}.
     */
    public static <T> StepVerifier.FirstStep<T> verifier(
            LoopDriver driver, Supplier<? extends Publisher<? extends T>> scenario) {
        return verifier(driver, scenario, Long.MAX_VALUE);
    }

    /** Like {@link #verifier(LoopDriver, Supplier)}, with an initial request. */
    public static <T> StepVerifier.FirstStep<T> verifier(
            LoopDriver driver, Supplier<? extends Publisher<? extends T>> scenario, long initialRequest) {
        required(scenario, "verifier", "scenario");
        DriverTime time = new DriverTime(required(driver, "verifier", "driver"));
        return StepVerifier.withVirtualTime(
                () -> {
                    // Only now has the verifier put its own factory in place, which ours must cover.
                    time.install = ReactorLoop.install(driver.loop());
                    time.route = TestKit.find().routeErrorsTo(driver.loop());
                    return new Driven<T>(Flux.from(scenario.get()), driver);
                },
                () -> time,
                initialRequest);
    }

    private static final class DriverTime extends VirtualTimeScheduler {
        private final LoopDriver driver;
        private Registration install = () -> {};
        private Registration route = () -> {};

        DriverTime(LoopDriver driver) {
            super(false);
            this.driver = driver;
        }

        @Override
        public void advanceTimeBy(Duration duration) {
            driver.advanceBy(duration);
            // The verifier has put single() and boundedElastic() on its own clock.
            super.advanceTimeBy(duration);
            driver.advanceBy(Duration.ZERO);
        }

        @Override
        public void dispose() {
            route.close();
            install.close();
            super.dispose();
        }
    }

    /** Lets the loop run where the verifier would otherwise wait for it. */
    private static final class Driven<T> extends FluxOperator<T, T> {
        private final LoopDriver driver;
        private volatile boolean subscribed;

        Driven(Flux<? extends T> source, LoopDriver driver) {
            super(source);
            this.driver = driver;
        }

        @Override
        public void subscribe(CoreSubscriber<? super T> verifier) {
            source.subscribe(new Requests(verifier));
            subscribed = true;
            runWhatIsDue();
        }

        private void runWhatIsDue() {
            if (subscribed && driver.loop().inLoop() && !LoopPort.isInCallback()) {
                driver.advanceBy(Duration.ZERO);
            }
        }

        private final class Requests implements CoreSubscriber<T>, Subscription {
            private final CoreSubscriber<? super T> verifier;
            private Subscription subscription = Operators.emptySubscription();

            Requests(CoreSubscriber<? super T> verifier) {
                this.verifier = verifier;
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
                subscription.request(count);
                runWhatIsDue();
            }

            @Override
            public void cancel() {
                subscription.cancel();
            }
        }
    }
}
