package io.phaseloop.benchmarks;

import io.phaseloop.AbortController;
import io.phaseloop.AbortSignal;
import io.phaseloop.AsyncLocal;
import io.phaseloop.PhaseLoop;
import io.phaseloop.Promise;
import io.phaseloop.Registration;
import io.phaseloop.diagnostics.TraceRecorder;
import io.phaseloop.events.Event;
import io.phaseloop.events.EventEmitter;
import io.phaseloop.fs.FileStream;
import io.phaseloop.fs.LoopFiles;
import io.phaseloop.test.RaceExplorer;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.IntConsumer;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.openjdk.jmh.runner.RunnerException;

/** A feature that has no peer, as one job of so many elements. */
enum Feature {
    EMITTER("add, call and remove %s listeners", 1000),
    ASYNC_LOCAL("AsyncLocal over %s ticks", 10_000),
    ABORT("abort %s sleeps through any()", 1000),
    PROMISE_ALL("Promise.all of %s", 10_000),
    SUBMIT("submit %s promises", 10_000),
    OFFLOAD("offload %s calls", 1000),
    READ_FILE("readFile of %s KiB", 1024),
    FILE_STREAM("file stream of %s KiB", 1024),
    TRACE("trace %s callbacks and render the page", 1000),
    EXPLORER("explorer, %s runs", 50),
    RUN_LOOPS("run %s loops", 100),
    START_LOOPS("start and close %s loops", 10);

    private static final Event<Integer> NUMBER = Event.named("number");
    private static final AsyncLocal<String> USER = new AsyncLocal<>();

    final int usualSize;
    private final String description;

    Feature(String description, int usualSize) {
        this.description = description;
        this.usualSize = usualSize;
    }

    String describe(int size) {
        return String.format(Locale.ROOT, description, Comparisons.count(size));
    }

    Measurement at(int size) {
        return new PerElement(new Jmh("Features.job", name(), size));
    }

    /** Does the job. {@code file} holds {@code size} KiB, for those that read one. */
    void perform(int size, Path file) {
        switch (this) {
            case EMITTER -> PhaseLoop.run(loop -> emitter(size));
            case ASYNC_LOCAL ->
                PhaseLoop.run(loop -> USER.run("ada", () -> times(size, i -> loop.nextTick(USER::get))));
            case ABORT -> PhaseLoop.run(loop -> abort(loop, size));
            case PROMISE_ALL -> PhaseLoop.run(loop -> Promise.all(listOf(size, i -> Promise.resolve(i))));
            case SUBMIT ->
                onStartedLoop(loop ->
                        listOf(size, i -> loop.submit(() -> Promise.resolve(i))).forEach(CompletableFuture::join));
            case OFFLOAD -> PhaseLoop.run(loop -> times(size, i -> loop.offload(() -> i)));
            case READ_FILE -> PhaseLoop.run(loop -> LoopFiles.readFile(loop, file));
            case FILE_STREAM ->
                PhaseLoop.run(loop -> LoopFiles.createReadStream(loop, file).on(FileStream.DATA, chunk -> {}));
            case TRACE -> trace(size);
            case EXPLORER -> explore(size);
            case RUN_LOOPS -> times(size, i -> PhaseLoop.run(loop -> loop.setImmediate(() -> {})));
            case START_LOOPS -> times(size, i -> PhaseLoop.start().close());
        }
    }

    private static void emitter(int size) {
        EventEmitter emitter = new EventEmitter();
        List<Registration> listeners = listOf(size, i -> emitter.on(NUMBER, number -> {}));
        times(size, i -> emitter.once(NUMBER, number -> {}));
        times(10, i -> emitter.emit(NUMBER, i));
        listeners.forEach(Registration::close);
    }

    private static void abort(PhaseLoop loop, int size) {
        AbortController controller = new AbortController();
        times(
                size,
                i -> loop.sleep(60_000, AbortSignal.any(controller.signal())).catchingAccept(reason -> {}));
        controller.abort();
    }

    private static void trace(int size) {
        TraceRecorder recorder = new TraceRecorder();
        PhaseLoop.builder().listener(recorder).run(loop -> times(size, i -> loop.setImmediate(() -> {})));
        var unused = recorder.trace().toHtml();
    }

    /** A scenario with more timings than runs, so that the explorer makes exactly so many. */
    private static void explore(int runs) {
        new RaceExplorer()
                .stallMillis(5)
                .maxRuns(runs / 2)
                .randomRuns(runs / 2)
                .explore((driver, log) -> times(10, i -> {
                    driver.loop().setTimeout(log.recording("timeout " + i), i % 4);
                    driver.loop().setImmediate(log.recording("immediate " + i));
                }));
    }

    private static void onStartedLoop(Consumer<PhaseLoop> job) {
        try (PhaseLoop loop = PhaseLoop.start()) {
            job.accept(loop);
        }
    }

    private static void times(int count, IntConsumer action) {
        IntStream.range(0, count).forEach(action);
    }

    private static <T> List<T> listOf(int count, IntFunction<T> element) {
        return IntStream.range(0, count).mapToObj(element).toList();
    }

    private record PerElement(Jmh job) implements Measurement {
        @Override
        public Cost measure(Effort effort) throws RunnerException {
            Cost whole = job.measure(effort);
            return new Cost(whole.nanos() / job.size(), whole.bytes() / job.size());
        }
    }
}
