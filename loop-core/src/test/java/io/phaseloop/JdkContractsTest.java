package io.phaseloop;

import static io.phaseloop.support.Waits.onOtherThread;
import static io.phaseloop.support.Waits.untilCollected;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.phaseloop.spi.Admission;
import io.phaseloop.spi.Task;
import io.phaseloop.spi.Worker;
import java.io.IOException;
import java.lang.ref.WeakReference;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.ByteBuffer;
import java.nio.channels.Pipe;
import java.nio.channels.SelectionKey;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import java.util.stream.Stream;
import org.jctools.queues.MessagePassingQueue;
import org.junit.jupiter.api.Test;

/** What a Java programmer expects of futures, cancellation, publication and class loaders. */
class JdkContractsTest extends PortFixture {
    @Test
    void futureThatNobodyCancelledFailsWithTheAbortAsItsCause() {
        Promise<Void> aborted = loop.sleep(60_000, AbortSignal.timeout(5));
        List<CompletableFuture<Void>> futures = List.of(loop.submit(() -> aborted), aborted.toFuture());
        driver.runUntilIdle();

        assertThat(futures).allSatisfy(future -> {
            assertThat(future.isCancelled()).isFalse();
            assertThatThrownBy(future::get)
                    .isInstanceOf(ExecutionException.class)
                    .cause()
                    .isInstanceOf(AbortException.class);
            assertThatThrownBy(future::join)
                    .isInstanceOf(CompletionException.class)
                    .cause()
                    .isInstanceOf(AbortException.class);
            assertThat(reasonOf(Promise.from(future))).isInstanceOf(AbortException.class);
        });
    }

    @Test
    void onceCancelHasReturnedOnAnotherThreadNoCallbackBegins() throws IOException {
        Pipe pipe = Pipe.open();
        try (Pipe.SinkChannel sink = pipe.sink();
                Pipe.SourceChannel source = pipe.source()) {
            sink.write(ByteBuffer.allocate(1));
            AbortController controller = new AbortController();
            List<Runnable> cancellations = List.of(
                    loop.setTimeout(() -> log.add("timeout"), 1)::cancel,
                    loop.setInterval(() -> log.add("interval"), 1)::cancel,
                    loop.watch(source, SelectionKey.OP_READ, ops -> log.add("watch"))::cancel,
                    controller.signal().onAbort(reason -> log.add("abort"))::close);
            driver.busy(Duration.ofMillis(5));
            onOtherThread(() -> cancellations.forEach(Runnable::run));
            controller.abort();
            // From the poll phase, the message of the cancellation comes after the check phase.
            loop.execute(() -> onOtherThread(loop.setImmediate(() -> log.add("immediate"))::cancel));
            driver.runUntilIdle();
        }

        assertThat(log).isEmpty();
        assertThat(loop.activeResources()).isEmpty();
    }

    /** No test can force a reordering, but a final field is what rules it out. */
    @Test
    void whatAnyThreadReadsOfARacilySharedObjectIsFinal() throws NoSuchFieldException {
        List<Field> shared = new ArrayList<>(List.of(PromiseState.class.getDeclaredField("realm")));
        Field group = Worker.class.getDeclaredField("group");
        shared.addAll(List.of(group, Worker.class.getDeclaredField("parent")));
        for (String name : List.of("loop", "port", "phase", "lane", "admission")) {
            shared.add(group.getType().getDeclaredField(name));
        }
        shared.addAll(List.of(PhaseLoop.class.getDeclaredFields()));
        shared.addAll(List.of(Realm.class.getDeclaredFields()));

        assertThat(shared).allMatch(field -> field.isSynthetic() || Modifier.isFinal(field.getModifiers()));
    }

    @Test
    void tasksWritesAreVisibleOnceItIsOver() {
        try (PhaseLoop started = PhaseLoop.start()) {
            Worker worker = new Worker(started.schedulers().poll(), Admission.UNLIMITED);
            for (int round = 1; round <= 200; round++) {
                int[] written = new int[1];
                int value = round;
                Task task = new Task(() -> written[0] = value);
                worker.schedule(task);
                while (!task.isOver()) {
                    Thread.onSpinWait();
                }
                assertThat(written[0]).isEqualTo(value);
            }
        }
    }

    @Test
    void promiseBelongsToTheLoopThatWasNamed() {
        try (LoopDriver newer = PhaseLoop.builder().driver()) {
            assertThat(PhaseLoop.findCurrent()).containsSame(newer.loop());
            assertThat(List.of(loop.withResolvers().promise(), loop.sleep(1), loop.immediate(), loop.offload(() -> 1)))
                    .allMatch(promise -> promise.loop() == loop);
        }
        assertThat(PhaseLoop.findCurrent()).containsSame(loop);
        onOtherThread(() -> assertThat(PhaseLoop.findCurrent()).isEmpty());
    }

    @Test
    void anyChecksTheSignalsBehindOneThatIsAborted() {
        assertThatThrownBy(() -> AbortSignal.any(AbortSignal.abort(), null)).hasMessageContaining("null signal");
    }

    @Test
    void builderWithARealClockRefusesToMakeADriver() {
        assertThatThrownBy(PhaseLoop.builder().clock(LoopClock.system())::driver)
                .isInstanceOf(IllegalStateException.class)
                .hasMessageContaining("cannot advance the real clock");
    }

    @Test
    void threadFactoryMakesTheThreadOfAStartedLoop() {
        try (PhaseLoop started = PhaseLoop.builder()
                .threadFactory(body -> new Thread(body, "made"))
                .start()) {
            assertThat(started.call(() -> Thread.currentThread().getName()).join())
                    .isEqualTo("made");
        }
    }

    @Test
    void applicationsClassLoaderIsCollectedAfterItRanALoopOnAContainersThread() throws Exception {
        untilCollected("the class loader", deployAndRun());
    }

    private static WeakReference<ClassLoader> deployAndRun() throws Exception {
        URL[] path = Stream.of(PhaseLoop.class, Application.class, MessagePassingQueue.class)
                .map(type -> type.getProtectionDomain().getCodeSource().getLocation())
                .toArray(URL[]::new);
        try (URLClassLoader application = new URLClassLoader(path, ClassLoader.getPlatformClassLoader())) {
            ((Runnable) application
                            .loadClass(Application.class.getName())
                            .getConstructor()
                            .newInstance())
                    .run();
            return new WeakReference<>(application);
        }
    }

    public static final class Application implements Runnable {
        @Override
        public void run() {
            AsyncLocal<String> request = new AsyncLocal<>();
            request.run("outer", () -> PhaseLoop.run(loop -> request.run("inner", () -> loop.sleep(1))));
            if (request.get() != null) {
                throw new AssertionError("The value was left behind");
            }
        }
    }
}
