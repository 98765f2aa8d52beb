package io.phaseloop.usage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.platform.engine.discovery.DiscoverySelectors.selectClass;

import io.phaseloop.test.PhaseLoopTest;
import io.reactivex.rxjava3.core.Single;
import io.reactivex.rxjava3.plugins.RxJavaPlugins;
import java.io.IOException;
import java.lang.reflect.Method;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.junit.platform.testkit.engine.Events;
import reactor.core.publisher.Hooks;
import reactor.core.publisher.Mono;

/** Errors that a library would only log, and the JVM-wide handlers by which the kit hears of them. */
class LibraryErrorsTest {
    private static final List<String> heard = new CopyOnWriteArrayList<>();

    @AfterEach
    void resetHandlers() throws ReflectiveOperationException {
        Method unlock = RxJavaPlugins.class.getDeclaredMethod("unlock");
        unlock.setAccessible(true);
        unlock.invoke(null);
        RxJavaPlugins.reset();
        Hooks.resetOnErrorDropped();
        heard.clear();
    }

    private static void installHandlers() {
        Hooks.onErrorDropped(dropped -> heard.add("reactor"));
        RxJavaPlugins.setErrorHandler(dropped -> heard.add("rxjava"));
    }

    private static void dropInBoth() {
        Mono.error(new IOException("unheard")).subscribe();
        Single.error(new IOException("unheard")).subscribe();
    }

    @ParameterizedTest
    @ValueSource(strings = {"dropsInReactor", "dropsInRx", "dropsOnAnotherThread"})
    void errorFailsTheTestUnwrapped(String sample) {
        assertThat(Samples.failureOf(Tests.class, sample))
                .isInstanceOf(IOException.class)
                .hasMessage("unheard");
        assertThat(RxJavaPlugins.getErrorHandler()).isNull();
    }

    @Test
    void handlersFromBeforeATestHearItsErrorsAndStay() {
        installHandlers();
        assertThat(Samples.failureOf(Tests.class, "dropsInRx")).hasMessage("unheard");
        dropInBoth();

        assertThat(heard).containsExactly("rxjava", "reactor", "rxjava");
    }

    @Test
    void handlersInstalledDuringATestStayAndTheNextTestIsStillChecked() {
        Samples.assertPasses(Tests.class, "installs");
        dropInBoth();

        assertThat(heard).containsExactly("reactor", "rxjava");
        assertThat(Samples.failureOf(Tests.class, "dropsInRx")).hasMessage("unheard");
        assertThat(Samples.failureOf(Tests.class, "dropsInReactor")).hasNoSuppressedExceptions();
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void testsPassAndFailAsUsualAfterALockdown(boolean duringATest) {
        if (duringATest) {
            Samples.assertPasses(Tests.class, "locksDown");
        } else {
            RxJavaPlugins.lockdown();
        }

        Samples.assertPasses(Tests.class, "doesNothing");
        assertThat(Samples.failureOf(Tests.class, "dropsInRx")).isInstanceOf(IOException.class);
    }

    @Test
    void inParallelModeAnErrorOfAnotherTestSparesTheLoopTest() {
        installHandlers();
        Events tests = Samples.inParallel()
                .selectors(selectClass(SideBySide.class))
                .execute()
                .testEvents();

        assertThat(Samples.failures(tests)).isEmpty();
        assertThat(tests.succeeded().count()).isEqualTo(2);
        assertThat(heard).containsExactly("reactor", "rxjava");
    }

    @Test
    void inParallelModeAnErrorOnTheLoopsThreadStillFailsItsTest() {
        Events tests = Samples.inParallel()
                .selectors(Samples.select(Tests.class, "dropsInReactor"))
                .execute()
                .testEvents();

        assertThat(Samples.failures(tests)).singleElement().isInstanceOf(IOException.class);
    }

    @PhaseLoopTest
    static class Tests {
        @Test
        void dropsInReactor() {
            Mono.error(new IOException("unheard")).subscribe();
        }

        @Test
        void dropsInRx() {
            Single.error(new IOException("unheard")).subscribe();
        }

        @Test
        void dropsOnAnotherThread() {
            CompletableFuture.runAsync(this::dropsInRx).join();
        }

        @Test
        void installs() {
            installHandlers();
        }

        @Test
        void locksDown() {
            RxJavaPlugins.lockdown();
        }

        @Test
        void doesNothing() {}
    }

    static class SideBySide {
        private static final CyclicBarrier both = new CyclicBarrier(2);

        @Test
        @PhaseLoopTest
        void innocent() throws Exception {
            both.await(30, TimeUnit.SECONDS);
            both.await(30, TimeUnit.SECONDS);
        }

        @Test
        void unrelated() throws Exception {
            both.await(30, TimeUnit.SECONDS);
            dropInBoth();
            both.await(30, TimeUnit.SECONDS);
        }
    }
}
