package io.phaseloop.conformance.adapters;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import io.phaseloop.Registration;
import java.time.Duration;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

@SuppressWarnings("try") // A registration is only there to be closed.
class InstallTest extends OnDrivenLoop {
    @ParameterizedTest
    @EnumSource
    void defaultTimersRunOnTheLoopAndOutliveTheInstall(Library library) {
        try (var unused = library.install(loop)) {
            library.defaultTimer(Duration.ofHours(1))
                    .doOnNext(tick -> note(millis()))
                    .subscribe();
        }
        driver.runUntilIdle();
        assertThat(log).containsExactly("3600000 TIMERS");
        assertThat(library.defaultTimer(Duration.ZERO)
                        .map(tick -> loop.inLoop())
                        .blockingFirst())
                .isFalse();
    }

    @ParameterizedTest
    @EnumSource
    void installsRefuseToOverlapAndAStaleCloseDoesNothing(Library library) {
        Registration first = library.install(loop);
        first.close();
        try (var unused = library.install(loop)) {
            first.close();
            assertThatIllegalStateException()
                    .isThrownBy(() -> library.install(loop))
                    .withMessageContaining("in effect already");
        }
    }
}
