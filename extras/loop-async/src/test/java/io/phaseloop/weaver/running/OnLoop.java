package io.phaseloop.weaver.running;

import io.phaseloop.LoopBuilder;
import io.phaseloop.PhaseLoop;
import io.phaseloop.VirtualClock;
import io.phaseloop.function.CheckedConsumer;
import java.util.ArrayList;
import java.util.List;

/** The base of the tests whose own code is woven. A failed assertion in a body is an unhandled rejection. */
abstract class OnLoop {
    final List<String> log = new ArrayList<>();
    final LoopBuilder builder = PhaseLoop.builder().clock(new VirtualClock());

    final void run(CheckedConsumer<PhaseLoop> main) {
        builder.run(main);
    }
}
