package io.phaseloop;

import static org.jetbrains.lincheck.datastructures.ManagedStrategyGuaranteeKt.forClasses;

import io.phaseloop.internal.TaskRing;
import io.phaseloop.internal.phase.BeforeExit;
import io.phaseloop.internal.phase.CloseCallbacks;
import io.phaseloop.internal.phase.PendingCallbacks;
import io.phaseloop.internal.run.Activity;
import io.phaseloop.internal.run.VirtualTime;
import io.phaseloop.internal.timer.Timers;
import java.util.ArrayList;
import java.util.List;
import org.jetbrains.kotlinx.lincheck.Actor;
import org.jetbrains.kotlinx.lincheck.execution.ExecutionScenario;
import org.jetbrains.lincheck.datastructures.ModelCheckingOptions;
import org.jetbrains.lincheck.datastructures.Validate;
import org.jetbrains.lincheck.datastructures.verifier.EpsilonVerifier;

/**
 * A loop's thread against others, which Lincheck interleaves at each access to shared memory, fewest switches first. It
 * makes an instance for each interleaving, and reports one that hangs or fails {@link #verify()}.
 */
public abstract class ModelRace {
    private static final int INTERLEAVINGS = Integer.getInteger("phaseloop.interleavings", 250);

    private static final String TIMERS = Timers.class.getPackageName();

    private Throwable thrown;

    /** On the loop's thread, before the race. */
    void prepare() {}

    abstract void onLoop();

    abstract void onOtherThread(int number);

    int otherThreads() {
        return 1;
    }

    /** After the race. */
    void verify() {}

    /** Lincheck cannot follow AssertJ. */
    static void check(boolean holds, String rule) {
        if (!holds) {
            throw new AssertionError("This does not hold: " + rule);
        }
    }

    final void explore() throws NoSuchMethodException {
        List<List<Actor>> threads = new ArrayList<>();
        for (int number = 0; number <= otherThreads(); number++) {
            threads.add(List.of(new Actor(ModelRace.class.getMethod("race", int.class), List.of(number))));
        }
        Actor setUp = new Actor(ModelRace.class.getMethod("setUp"), List.of());
        new ModelCheckingOptions()
                .addCustomScenario(new ExecutionScenario(List.of(setUp), threads, List.of(), null))
                .iterations(0)
                .invocationsPerIteration(INTERLEAVINGS)
                .verifier(EpsilonVerifier.class)
                .minimizeFailedScenario(false)
                .addGuarantee(
                        forClasses(getClass().getName()).methods("prepare").ignore())
                // No race reaches these from a second thread, so a switch inside them would only repeat another.
                .addGuarantee(forClasses(
                                TaskRing.class.getName(),
                                Activity.class.getName(),
                                PendingCallbacks.class.getName(),
                                CloseCallbacks.class.getName(),
                                BeforeExit.class.getName(),
                                TIMERS + ".TimerList",
                                TIMERS + ".TimerLists",
                                TIMERS + ".TimerAlarm",
                                VirtualTime.class.getName())
                        .allMethods()
                        .ignore())
                .check(getClass());
    }

    public final void setUp() {
        prepare();
    }

    /** Lincheck would take an exception for a result. */
    public final void race(int number) {
        try {
            if (number == 0) {
                onLoop();
            } else {
                onOtherThread(number);
            }
        } catch (RuntimeException failure) {
            thrown = failure;
        }
    }

    @Validate
    public final void validate() {
        if (thrown != null) {
            throw new AssertionError("A thread of the race failed", thrown);
        }
        verify();
    }
}
