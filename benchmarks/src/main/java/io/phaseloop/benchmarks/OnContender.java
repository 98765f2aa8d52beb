package io.phaseloop.benchmarks;

import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;

/** The base of benchmarks that run the same code on each loop. What {@code size} counts is up to each. */
@State(Scope.Benchmark)
@SuppressWarnings("NullAway.Init")
public class OnContender {
    @Param("phaseloop")
    public String subject;

    @Param("1")
    public int size;

    Contender loop;

    @Setup
    public void startLoop() {
        loop = Contender.start(subject);
    }

    @TearDown
    public void closeLoop() {
        loop.close();
    }
}
