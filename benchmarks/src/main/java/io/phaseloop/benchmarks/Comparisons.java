package io.phaseloop.benchmarks;

import static io.phaseloop.benchmarks.Comparison.LEVEL;
import static io.phaseloop.benchmarks.Countdown.MILLION;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** Every comparison, with its target. */
final class Comparisons {
    private static final String NETTY = "Netty NIO";
    private static final String ACTIVEJ = "ActiveJ";
    private static final String SINGLE = "single()";

    private final List<Comparison> all = new ArrayList<>();

    private Comparisons() {}

    static List<Comparison> all() {
        Comparisons table = new Comparisons();
        table.tasks();
        table.timers();
        table.threads();
        table.crossings();
        table.withASocketOpen();
        table.promises();
        table.operators("Reactor", "Operators.reactor");
        table.operators("RxJava", "Operators.rx");
        table.coroutines();
        table.virtualTime();
        table.underTheKit();
        table.realTime();
        table.growth();
        return table.all;
    }

    private void tasks() {
        for (String queue : List.of("nextTick", "microtask")) {
            for (int size : List.of(1, 1000, MILLION)) {
                Jmh ours = new Jmh(
                        size == 1 ? "Tasks.chain" : "Tasks.defer",
                        queue.equals("nextTick") ? "phaseloop" : queue,
                        size);
                new Row(queue + (size == 1 ? " chain" : " burst of " + count(size)), ours)
                        .against(NETTY, "netty", 2)
                        .againstNode(queue, 4)
                        .against(ACTIVEJ, "activej", LEVEL);
            }
        }
        row("setImmediate chain, timer pending", "Tasks.immediate", 1)
                .against("ActiveJ postNext", "activej", 4)
                .againstNode("immediate", 12);
    }

    private void timers() {
        for (String end : List.of("Cancel", "Fire")) {
            String name = "timer start + " + end.toLowerCase(Locale.ROOT);
            String method = "Timers." + end.toLowerCase(Locale.ROOT);
            row(name + ", 1 duration", method, 1).againstNode("timer" + end, 4).against(NETTY, "netty", 4);
            row(name + ", 1,000 durations", method, 1000)
                    .againstNode("timer" + end, 4)
                    .against(NETTY, "netty", 3)
                    .against(ACTIVEJ, "activej", 1.5);
            row(name + ", 100,000 durations", end.equals("Fire") ? "Timers.fireCompressed" : method, 100_000)
                    .against(NETTY, "netty", LEVEL);
        }
    }

    private void threads() {
        for (int size : List.of(1000, MILLION)) {
            row("submit from another thread, bursts of " + count(size), "Tasks.submit", size)
                    .against(NETTY, "netty", 2)
                    .against(ACTIVEJ, "activej", 1.5);
        }
        String executor = "executor on Netty";
        for (int size : List.of(100, 10_000)) {
            String bursts = ", bursts of " + count(size);
            row("from another thread into check" + bursts, "Entrances.check", size)
                    .against(NETTY, "netty", size == 100 ? LEVEL : 1.5);
        }
        row("from four threads into check", "Entrances.checkFromFourThreads", 10_000)
                .against(NETTY, "netty", LEVEL);
        row("from another thread into microtask", "Entrances.microtask", 10_000).against(NETTY, "netty", 1.5);
        row("from another thread through Reactor's check", "Entrances.reactor", 10_000)
                .against(executor, "netty", 2);
        row("from another thread through RxJava's check", "Entrances.rx", 10_000)
                .against(executor, "netty", 1.5);
        row("submit with one then, joined every 5,000", "Entrances.call", 5000)
                .against("supplyAsync on Netty", "netty", 0.8);
        row("ping-pong", "Tasks.pingPong", 1).against(NETTY, "netty", LEVEL).against(ACTIVEJ, "activej", LEVEL);
        new Row("ping-pong, spinning", new Jmh("Tasks.pingPong", "spinning", 1))
                .against(NETTY, "netty", 5)
                .against(ACTIVEJ, "activej", 5);
    }

    private void crossings() {
        String pushed = " emitOn, pushed from another thread";
        String pulled = " emitOn, pulled from another thread";
        row("Reactor" + pushed, "Crossings.reactorPushed", 10_000).against("publishOn on Netty", "netty", LEVEL);
        row("Reactor" + pulled, "Crossings.reactorPulled", 1).against("publishOn on Netty", "netty", LEVEL);
        row("RxJava" + pushed, "Crossings.rxPushed", 10_000).against("observeOn on Netty", "netty", LEVEL);
        row("RxJava" + pulled, "Crossings.rxPulled", 1).against("observeOn on Netty", "netty", LEVEL);
        row("Kotlin" + pulled, "Crossings.flowPulled", 1).against("flowOn to Netty", "netty", LEVEL);
        row("coroutine launch from another thread", "Crossings.launches", 10_000)
                .against("dispatcher on Netty", "netty", LEVEL);
    }

    private void withASocketOpen() {
        row("socket open: a deadline from another thread, cancelled", "SocketOpen.deadline", 1)
                .against(NETTY, "netty", 2);
        row("socket open: fromPromise from another thread", "SocketOpen.fromPromise", 1)
                .against("subscribeOn Netty", "netty", LEVEL);
        row("socket open: offload and back", "SocketOpen.offload", 1).against("a pool and Netty", "netty", LEVEL);
        row("socket open: Promise.from a completed future", "SocketOpen.future", 1)
                .against("thenRunAsync on Netty", "netty", LEVEL);
        row("socket open: Reactor hop per element", "SocketOpen.hop", 1).against("executor on Netty", "netty", LEVEL);
    }

    private void promises() {
        row("promise chain of 1,000", "Promises.chain", 1000).againstNode("promiseChain", 1.5);
        row("promise chain of 1,000,000", "Promises.chain", MILLION).againstNode("promiseChain", 3);
        row("Promise.all of ten", "Promises.all", 10).againstNode("promiseAll", 2);
        row("Promise.all of ten that settle later", "Promises.allPending", 10).againstNode("promiseAllPending", 2);
        row("await of a settled promise", "Awaits.settled", 1).againstNode("awaitLoop", 2);
        row("call of an async function", "Awaits.calls", 1).againstNode("asyncCalls", 1.5);
        row("value of an async generator", "Awaits.generated", 1).againstNode("generatedValues", 1.5);
        row("Kotlin await loop", "Coroutines.awaitLoop", 1).againstNode("awaitLoop", 2);
        row("new emitter, once and emit", "Emitters.once", 1).againstNode("emitterOnce", 2);
    }

    private void operators(String library, String prefix) {
        int longest = 200_000;
        row(library + " hop per element", prefix + "Hop", longest)
                .against(SINGLE, "single", 2)
                .against("executor on Netty", "netty", 1.5);
        for (int size : List.of(100, longest)) {
            row(library + " emitOn, " + count(size) + " elements", prefix + "EmitOn", size)
                    .against("hop on single()", new Jmh(prefix + "Hop", "single", longest), 4);
            row(library + " bulk, " + count(size) + " elements", prefix + "Bulk", size)
                    .against(SINGLE, "single", LEVEL);
        }
    }

    private void coroutines() {
        row("coroutine yield", "Coroutines.yields", 1).against("single-thread dispatcher", "single", 4);
        row("coroutine launch + delay", "Coroutines.launchAndDelay", 1)
                .against("single-thread dispatcher", "single", 2);
    }

    private void virtualTime() {
        Jmh reactorsOwn = ours("VirtualTime.reactorsOwn", 1);
        Jmh rxsOwn = ours("VirtualTime.rxsOwn", 1);
        Jmh coroutinesOwn = ours("VirtualTime.coroutinesOwn", 1);
        row("virtual time, core", "VirtualTime.core", 1)
                .against("VirtualTimeScheduler", reactorsOwn, 20)
                .against("TestScheduler", rxsOwn, 20)
                .against("TestCoroutineScheduler", coroutinesOwn, 20);
        row("virtual time, Reactor", "VirtualTime.reactor", 1).against("VirtualTimeScheduler", reactorsOwn, 5);
        row("virtual time, RxJava", "VirtualTime.rx", 1).against("TestScheduler", rxsOwn, 5);
        row("virtual time, coroutines", "VirtualTime.coroutines", 1)
                .against("TestCoroutineScheduler", coroutinesOwn, 5);
    }

    private void underTheKit() {
        Jmh reactorsOwn = ours("UnderTheKit.intervalOnItsOwn", 1);
        row("test kit, RxJava timers in turn", "UnderTheKit.rxTimers", 1)
                .against("TestScheduler", ours("UnderTheKit.rxTimersOnItsOwn", 1), 0.5);
        row("test kit, Flux.interval tick", "UnderTheKit.interval", 1)
                .against("VirtualTimeScheduler", reactorsOwn, 0.7);
        row("bare driver, Flux.interval tick", "UnderTheKit.intervalOnABareDriver", 1)
                .against("VirtualTimeScheduler", reactorsOwn, 1.5);
        row("test kit, promise link", "UnderTheKit.links", 1)
                .against("a bare driver", ours("UnderTheKit.linksOnABareDriver", 1), 0.125);
    }

    private void realTime() {
        row("TCP echo, 1 connection", "Echo.roundTrip", 1).against(NETTY, "netty", LEVEL);
        row("TCP echo, 64 connections", "Echo.roundTrip", 64)
                .against(NETTY, "netty", LEVEL)
                .against("Node", "node", 2);
        row("HTTP by Reactor Netty, 1 connection", "Http.request", 1).against("hopping to a loop", "hop", 1.8);
        row("HTTP by Reactor Netty, 64 connections", "Http.request", 64)
                .against("on a thread of its own", "reactor-netty", 0.95);
        new Row("HTTP by Reactor Netty, no promise, 64 conn.", new Jmh("Http.request", "no-promise", 64))
                .against("on a thread of its own", "reactor-netty", 0.95);
        new Row("HTTP by a Netty handler, 64 connections", new Jmh("Http.request", "handler", 64))
                .against("Node", "node", 2);
        row("TCP in 64 KiB writes, per KiB", "ByteStreams.tcpTransfer", 64).againstNode("tcpTransfer", 1.3);
        row("filter a file's lines, per line", "ByteStreams.filterLines", 10).againstNode("filterLines", 1.5);
        double withinAFifth = 1 / 1.2;
        row("setTimeout(1) chain, idle loop", "Timers.timeoutChain", 0).againstNode("timeoutChain", withinAFifth);
        row("setTimeout(1) chain, busy loop", "Timers.timeoutChain", 1).againstNode("timeoutChain", withinAFifth);
    }

    /** Features with no peer, against themselves: at ten times the size, an element must cost at most twice as much. */
    private void growth() {
        for (Feature feature : Feature.values()) {
            int usual = feature.usualSize;
            String workload = "growth: " + feature.describe(usual * 10);
            all.add(new Comparison(
                    workload, feature.at(usual * 10), "itself at " + count(usual), feature.at(usual), 0.5));
        }
    }

    static String count(int number) {
        return String.format(Locale.ROOT, "%,d", number);
    }

    private Row row(String workload, String method, int size) {
        return new Row(workload, ours(method, size));
    }

    private static Jmh ours(String method, int size) {
        return new Jmh(method, "phaseloop", size);
    }

    private final class Row {
        private final String workload;
        private final Jmh ours;

        Row(String workload, Jmh ours) {
            this.workload = workload;
            this.ours = ours;
        }

        Row against(String peer, String subject, double target) {
            return against(peer, new Jmh(ours.method(), subject, ours.size()), target);
        }

        Row againstNode(String script, double target) {
            return against("Node", new Node(script, ours.size()), target);
        }

        Row against(String peer, Measurement theirs, double target) {
            all.add(new Comparison(workload, ours, peer, theirs, target));
            return this;
        }
    }
}
