package io.phaseloop.usage;

import static io.phaseloop.usage.Samples.nextLine;
import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;

import io.phaseloop.LoopDriver;
import io.phaseloop.PhaseLoop;
import io.phaseloop.Promise;
import io.phaseloop.test.PhaseLoopExtension;
import io.phaseloop.test.PhaseLoopTest;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ExtensionFailuresTest {
    private static final List<String> lines = new ArrayList<>();

    private static Throwable failureOf(String sample) {
        lines.clear();
        return Samples.failureOf(Failing.class, sample);
    }

    @ParameterizedTest
    @ValueSource(strings = {"throwsInTimer", "throwsInTickThatWasNeverAdvanced", "rejects", "tellsTheThreadsHandler"})
    void unhandledErrorFailsTheTestWithItsCause(String sample) {
        Thread.UncaughtExceptionHandler before = Thread.currentThread().getUncaughtExceptionHandler();

        assertThat(failureOf(sample)).hasMessage("boom").hasNoSuppressedExceptions();
        assertThat(Thread.currentThread().getUncaughtExceptionHandler()).isSameAs(before);
    }

    @Test
    void secondErrorIsNotLost() {
        assertThat(failureOf("hasTwoErrors")).hasMessage("first").hasSuppressedException(new IOException("second"));
    }

    @Test
    void failedTestKeepsItsOwnFailureAndIsNotAlsoBlamedForLeaks() {
        assertThat(failureOf("failsWithTimerPending")).hasMessage("boom").hasNoSuppressedExceptions();
    }

    @Test
    void leaksAreNamedWithTheirLines() {
        assertThat(failureOf("leaks"))
                .hasMessageContainingAll(
                        "3 thing(s)",
                        "timeout of 500 ms, created at " + lines.get(0),
                        "interval of 20 ms, created at " + lines.get(1),
                        "upload, created at " + lines.get(2));
    }

    @Test
    void longTestKeepsTheLinesOfRareCallsAndSaysHowToGetTheRest() {
        assertThat(failureOf("leaksLate"))
                .hasMessageContainingAll("interval of 20 ms, created at " + lines.get(1), "-Dphaseloop.allSites=true")
                .hasMessageNotContaining(lines.get(0));
        assertThat(failureOf("failsLate").getSuppressed())
                .singleElement()
                .asString()
                .contains("phaseloop.allSites");

        System.setProperty("phaseloop.allSites", "true");
        try {
            assertThat(failureOf("leaksLate"))
                    .hasMessageContaining(lines.get(0))
                    .hasMessageNotContaining("allSites");
        } finally {
            System.clearProperty("phaseloop.allSites");
        }
    }

    @Test
    void endlessNextTickChainIsNamed() {
        assertThat(failureOf("starvesWithTicks")).hasMessageContainingAll("nextTick chain", "1000", lines.get(0));
    }

    @Test
    void endlessPromiseChainIsNamed() {
        assertThat(failureOf("starvesWithPromises"))
                .hasMessageContainingAll("microtask chain", "ExtensionFailuresTest.java");
    }

    @Test
    void endlessIntervalIsNamed() {
        assertThat(failureOf("neverGoesIdle"))
                .hasMessageContainingAll("interval of 500 ms, created at " + lines.get(0));
    }

    @Test
    void endlessImmediateChainFailsAnAdvanceThatHasAnEnd() {
        assertThat(failureOf("spins")).hasMessageContainingAll("advanceBy()", "immediate, created at");
    }

    @Test
    void waitForAnotherThreadSaysWhatItWasFor() {
        assertThat(failureOf("waitsInVain"))
                .hasMessageContainingAll("30 ms of real time", "pending CompletionStage, created at " + lines.get(0));
    }

    @Test
    void badOptionAndMisplacedParameterAreExplained() {
        assertThat(failureOf("hasBadLimit")).hasMessage("runawayLimit is 0. Pass at least 1.");
        assertThat(Samples.failureOf(TakesLoopInConstructor.class, "test")).hasMessageContaining("@BeforeEach");
    }

    @ParameterizedTest
    @Tag("thorough")
    @ValueSource(strings = {"ticks", "interval"})
    void defaultLimitsEndARunawayToo(String sample) {
        assertThat(Samples.failureOf(WithDefaults.class, sample))
                .hasMessageContainingAll("1000000", "ExtensionFailuresTest.java");
    }

    private static void tickForever(PhaseLoop loop) {
        lines.add(nextLine());
        loop.nextTick(() -> tickForever(loop));
    }

    @PhaseLoopTest(runawayLimit = 1000)
    static class Failing {
        private static void boom() {
            throw new IllegalStateException("boom");
        }

        private static void tellThread(String message) {
            Thread thread = Thread.currentThread();
            thread.getUncaughtExceptionHandler().uncaughtException(thread, new IOException(message));
        }

        @Test
        void throwsInTimer(PhaseLoop loop, LoopDriver driver) {
            loop.setTimeout(Failing::boom, 5);
            driver.runUntilIdle();
        }

        @Test
        void throwsInTickThatWasNeverAdvanced(PhaseLoop loop) {
            loop.nextTick(Failing::boom);
        }

        @Test
        void rejects() {
            Promise.reject(new IOException("boom"));
        }

        @Test
        void tellsTheThreadsHandler() {
            tellThread("boom");
        }

        @Test
        void hasTwoErrors() {
            tellThread("first");
            tellThread("second");
        }

        @Test
        void failsWithTimerPending(PhaseLoop loop) {
            loop.setTimeout(() -> {}, 5);
            boom();
        }

        @Test
        void leaks(PhaseLoop loop) {
            lines.add(nextLine());
            loop.setTimeout(() -> {}, 500);
            lines.add(nextLine());
            loop.setInterval(() -> {}, 20);
            lines.add(nextLine());
            loop.keepAlive("upload");
        }

        @Test
        void leaksLate(PhaseLoop loop) {
            for (int i = 0; i < 2500; i++) {
                loop.setTimeout(() -> {}, 1).cancel();
            }
            lines.add(nextLine());
            loop.setTimeout(() -> {}, 500);
            lines.add(nextLine());
            loop.setInterval(() -> {}, 20);
        }

        @Test
        void failsLate(PhaseLoop loop) {
            leaksLate(loop);
            boom();
        }

        @Test
        void starvesWithTicks(PhaseLoop loop, LoopDriver driver) {
            tickForever(loop);
            driver.advanceBy(ofMillis(1));
        }

        @Test
        void starvesWithPromises(LoopDriver driver) {
            driver.await(recurse());
        }

        private Promise<Object> recurse() {
            return Promise.resolve(1).thenCompose(one -> recurse());
        }

        @Test
        void neverGoesIdle(PhaseLoop loop, LoopDriver driver) {
            lines.add(nextLine());
            loop.setInterval(() -> {}, 500);
            driver.runUntilIdle();
        }

        @Test
        void spins(LoopDriver driver) {
            spin(driver.loop());
            driver.advanceBy(ofMillis(1));
        }

        private void spin(PhaseLoop loop) {
            loop.setImmediate(() -> spin(loop));
        }

        @Test
        @PhaseLoopTest(realTimeLimitMillis = 30)
        void waitsInVain(LoopDriver driver) {
            lines.add(nextLine());
            driver.await(Promise.from(new CompletableFuture<>()));
        }

        @Test
        @PhaseLoopTest(runawayLimit = 0)
        void hasBadLimit() {}
    }

    @ExtendWith(PhaseLoopExtension.class)
    static class WithDefaults {
        @Test
        void ticks(PhaseLoop loop) {
            loop.nextTick(() -> ticks(loop));
        }

        @Test
        void interval(LoopDriver driver) {
            driver.loop().setInterval(() -> {}, 1);
            driver.runUntilIdle();
        }
    }

    @PhaseLoopTest
    static class TakesLoopInConstructor {
        private final PhaseLoop loop;

        TakesLoopInConstructor(PhaseLoop loop) {
            this.loop = loop;
        }

        @Test
        void test() {
            assertThat(loop.inLoop()).isTrue();
        }
    }
}
