package io.phaseloop.reactor;

import static io.phaseloop.spi.Arguments.required;

import io.phaseloop.LoopDriver;
import java.util.function.Supplier;
import org.reactivestreams.Publisher;
import reactor.test.StepVerifier;

/** {@link StepVerifier} on a driver's clock. It needs {@code reactor-test}, and the driver's thread. */
@SuppressWarnings("exports") // Only those who use this class should need reactor-test.
public final class ReactorTesting {
    private ReactorTesting() {}

    /**
     * Like {@link StepVerifier#withVirtualTime}, but {@code thenAwait} and {@code expectNoEvent} advance the driver. While
     * it verifies, the loop is {@linkplain ReactorLoop#install installed}, so assemble the publisher in the supplier.
     *
     * <p>The loop runs whenever the verifier waits for a signal, for no longer than the driver's real-time limit. Time
     * that a step grants while no timer is set is kept as credit, for a delay that follows work on another thread. The
     * clock never moves further than the steps have asked. With {@code loop-test} present, an error that a library would
     * only log is thrown.
     */
    public static <T> StepVerifier.FirstStep<T> verifier(
            LoopDriver driver, Supplier<? extends Publisher<? extends T>> scenario) {
        return verifier(driver, scenario, Long.MAX_VALUE);
    }

    /** Like {@link #verifier(LoopDriver, Supplier)}, with an initial request. */
    public static <T> StepVerifier.FirstStep<T> verifier(
            LoopDriver driver, Supplier<? extends Publisher<? extends T>> scenario, long initialRequest) {
        required(scenario, "verifier", "scenario");
        VerifierThread thread = new VerifierThread(required(driver, "verifier", "driver"));
        StepVerifier.FirstStep<T> steps = StepVerifier.withVirtualTime(
                () -> new DrivenSource<T>(scenario, thread), () -> new DriverTime(thread), initialRequest);
        return DrivenSteps.around(steps, thread);
    }
}
