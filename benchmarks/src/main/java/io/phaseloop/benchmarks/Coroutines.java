package io.phaseloop.benchmarks;

import static io.phaseloop.benchmarks.Countdown.MILLION;

import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;

/** JMH sees only Java, so this calls {@link CoroutineWorkloads}. */
@State(Scope.Benchmark)
@SuppressWarnings("NullAway.Init")
public class Coroutines {
    private static final int LAUNCHES = 100_000;

    @Param("phaseloop")
    public String subject;

    private CoroutineWorkloads workloads;

    @Setup
    public void start() {
        workloads = new CoroutineWorkloads(subject.equals("phaseloop"));
    }

    @TearDown
    public void close() {
        workloads.close();
    }

    @Benchmark
    @OperationsPerInvocation(MILLION)
    public void yields() {
        workloads.yields(MILLION);
    }

    @Benchmark
    @OperationsPerInvocation(LAUNCHES)
    public void launchAndDelay() {
        workloads.launchAndDelay(LAUNCHES);
    }

    @Benchmark
    @OperationsPerInvocation(MILLION)
    public void awaitLoop() {
        workloads.awaitLoop(MILLION);
    }
}
