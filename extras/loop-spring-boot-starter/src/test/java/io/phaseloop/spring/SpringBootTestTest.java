package io.phaseloop.spring;

import static org.assertj.core.api.Assertions.assertThat;

import io.phaseloop.LoopDriver;
import io.phaseloop.PhaseLoop;
import io.phaseloop.VirtualClock;
import io.phaseloop.test.PhaseLoopTest;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.boot.test.web.server.LocalServerPort;

class SpringBootTestTest {
    @Nested
    @PhaseLoopTest
    @SpringBootTest(
            classes = SampleApplication.class,
            webEnvironment = SpringBootTest.WebEnvironment.RANDOM_PORT,
            properties = {"phaseloop.webflux.enabled=true", "phaseloop.name=tested"})
    class WithSpring {
        @Autowired
        PhaseLoop bean;

        @LocalServerPort
        int port;

        @RepeatedTest(2)
        void testsLoopIsTheBeanAndServesRequests(PhaseLoop loop) {
            assertThat(loop).isSameAs(bean);
            assertThat(SampleApplication.get(port, "/relay").block()).isEqualTo("tested POLL, tested POLL");
        }
    }

    @Test
    @PhaseLoopTest
    void plainTestKeepsItsVirtualLoop(LoopDriver driver) {
        assertThat(driver.loop().clock()).isInstanceOf(VirtualClock.class);
    }
}
