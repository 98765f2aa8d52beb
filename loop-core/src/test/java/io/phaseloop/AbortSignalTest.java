package io.phaseloop;

import static io.phaseloop.support.Waits.onOtherThread;
import static io.phaseloop.support.Waits.untilCollected;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.lang.ref.WeakReference;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Threads, memory and scale. The order of listeners is compared with Node's in the conformance module. */
class AbortSignalTest extends PortFixture {
    private final AbortController controller = new AbortController();
    private final AbortSignal signal = controller.signal();

    @Test
    void abortFromAnotherThreadIsPostedToPoll() {
        signal.onAbort(reason -> log.add(loop.phase()));
        assertThat(thrownElsewhere(() -> controller.abort(failure))).isNull();
        assertThat(signal.aborted()).isFalse();
        driver.runUntilIdle();
        assertThat(log).containsExactly(Phase.POLL);
        assertThat(thrownElsewhere(signal::throwIfAborted)).isSameAs(failure);
    }

    @Test
    void abortAfterTheEndDoesNothing() {
        Registration listener = signal.onAbort(log::add);
        driver.close();
        controller.abort();
        listener.close();
        assertThat(signal.aborted()).isFalse();
        assertThat(log).isEmpty();
    }

    @Test
    void listenerIsAddedOnTheLoopButMayBeRemovedAnywhere() {
        assertThat(thrownElsewhere(() -> signal.onAbort(log::add))).hasMessageContaining("onAbort() was called on");
        assertThat(thrownElsewhere(signal.onAbort(log::add)::close)).isNull();
        driver.runUntilIdle();
        controller.abort();
        assertThat(log).isEmpty();
        assertThat(signal.reason()).isInstanceOf(AbortException.class);
    }

    @Test
    void listenerClosedOnAnotherThreadMissesEvenTheAbortUnderWay() {
        Registration[] second = new Registration[1];
        signal.onAbort(reason -> onOtherThread(second[0]::close));
        second[0] = signal.onAbort(log::add);
        controller.abort();
        assertThat(log).isEmpty();
    }

    @Test
    void anyChecksTheArgumentsAfterAnAbortedOneToo() {
        assertThatThrownBy(() -> AbortSignal.any(AbortSignal.abort(), null)).hasMessageContaining("null signal");
    }

    @Test
    void signalOfAnotherLoopIsRefused() {
        try (PhaseLoop other = PhaseLoop.start()) {
            AbortSignal foreign = new AbortController(other).signal();
            assertThatThrownBy(() -> loop.sleep(1, foreign)).hasMessageContaining("cannot be used on loop \"driven\"");
            assertThatThrownBy(() -> AbortSignal.any(signal, foreign)).hasMessageContaining("cannot be used");
            assertThat(loop.activeResources()).isEmpty();
        }
    }

    @Test
    void sourceKeepsADependentOnlyWhileThatHasListeners() {
        AbortSignal.any(AbortSignal.any(signal)).onAbort(log::add);
        AbortSignal once = AbortSignal.any(signal);
        once.onAbort(reason -> log.add("removed")).close();
        WeakReference<AbortSignal> noLongerHeard = new WeakReference<>(once);
        once = null;
        untilCollected("the dependent", noLongerHeard);
        untilCollected("the dependent", new WeakReference<>(AbortSignal.any(signal)));
        controller.abort(failure);
        assertThat(log).containsExactly(failure);
    }

    @Test
    void sourceForgetsADependentThatAnotherAborted() {
        AbortSignal either = AbortSignal.any(signal, AbortSignal.timeout(5));
        WeakReference<AbortSignal> dependent = new WeakReference<>(either);
        either.onAbort(log::add);
        either = null;
        driver.await(loop.sleep(5));
        assertThat(log).hasSize(1);
        untilCollected("the dependent", dependent);
    }

    @Test
    void operationsThatFinishLeaveNothingOnTheirSignal() {
        WeakReference<Object> value = new WeakReference<>(
                driver.await(Promise.from(CompletableFuture.completedFuture(new Object()), signal)));
        WeakReference<Object> offloaded =
                new WeakReference<>(driver.await(loop.offload(Object::new, Runnable::run, signal)));
        driver.runUntilIdle(); // A driver remembers what it last awaited.
        untilCollected("the value", value);
        untilCollected("the result", offloaded);
        assertThat(signal.aborted()).isFalse();
    }

    /** Quadratic work would take far longer than a test is allowed. */
    @Test
    void manyListenersAndDependentsComeAndGoInLinearTime() {
        int count = 200_000;
        List<Registration> listeners = IntStream.range(0, 2 * count)
                .mapToObj(i -> (i % 2 == 0 ? signal : AbortSignal.any(signal)).onAbort(reason -> log.add(i)))
                .toList();
        listeners.subList(0, count).forEach(Registration::close);
        controller.abort();
        assertThat(log).hasSize(count).startsWith(count, count + 2).endsWith(2 * count - 3, 2 * count - 1);
    }
}
