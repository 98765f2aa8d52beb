package io.phaseloop.outside;

import static org.assertj.core.api.Assertions.assertThat;

import io.phaseloop.ActiveResource;
import io.phaseloop.KeepAlive;
import io.phaseloop.LoopDriver;
import io.phaseloop.LoopListener;
import io.phaseloop.PhaseLoop;
import io.phaseloop.Promise;
import io.phaseloop.Resolvers;
import io.phaseloop.net.TcpServer;
import io.phaseloop.net.TcpSocket;
import io.phaseloop.spi.Admission;
import io.phaseloop.spi.Task;
import io.phaseloop.spi.Worker;
import java.nio.channels.Pipe;
import java.nio.channels.SelectionKey;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class ActiveResourcesTest {
    private final LoopDriver driver =
            PhaseLoop.builder().listener(new LoopListener() {}).driver();
    private final PhaseLoop loop = driver.loop();

    @AfterEach
    void close() {
        driver.close();
    }

    @Test
    void listsWhatKeepsTheLoopAliveWithTheLineThatCreatedIt() throws Exception {
        Pipe pipe = Pipe.open();
        pipe.sink().close();
        Worker worker = new Worker(loop.schedulers().check(), Admission.LIMITED);
        int line = new Throwable().getStackTrace()[0].getLineNumber();
        loop.setTimeout(() -> {}, 10);
        loop.setInterval(() -> {}, 500);
        loop.setImmediate(() -> {});
        loop.keepAlive("upload");
        worker.schedule(new Task(() -> {}), Duration.ofMillis(70).toNanos());
        loop.watch("pipe", pipe.source(), SelectionKey.OP_READ, ready -> {});

        String at = ", created at ActiveResourcesTest.java:";
        assertThat(loop.activeResources())
                .map(ActiveResource::toString)
                .containsExactlyInAnyOrder(
                        "timeout of 10 ms" + at + (line + 1),
                        "interval of 500 ms" + at + (line + 2),
                        "immediate" + at + (line + 3),
                        "upload" + at + (line + 4),
                        "timeout of 70 ms" + at + (line + 5),
                        "pipe" + at + (line + 6));
        worker.dispose();
    }

    @Test
    void listsAServerAndBothEndsOfItsConnection() {
        Resolvers<TcpSocket> accepted = Promise.withResolvers();
        Resolvers<TcpSocket> connected = Promise.withResolvers();
        TcpServer server = new TcpServer(loop, accepted::resolve).listen(0, "127.0.0.1");
        driver.runOneIteration();
        TcpSocket.connect(loop, server.port(), "127.0.0.1", connected::resolve);
        List<TcpSocket> ends = driver.await(Promise.all(List.of(accepted.promise(), connected.promise())));

        assertThat(loop.activeResources())
                .allSatisfy(resource -> assertThat(resource.toString()).contains("at ActiveResourcesTest.java:"))
                .map(ActiveResource::description)
                .containsExactlyInAnyOrder(
                        "server listening on 127.0.0.1:" + server.port(),
                        ends.get(0).toString(),
                        ends.get(1).toString());
    }

    @Test
    void leavesOutWhatIsUnreferencedCancelledClosedOrDone() {
        loop.setTimeout(() -> {}, 1);
        driver.runUntilIdle();
        loop.setTimeout(() -> {}, 10).unref();
        loop.setInterval(() -> {}, 10).cancel();
        loop.setImmediate(() -> {}).unref();
        loop.setImmediate(() -> {}).cancel();
        loop.keepAlive().close();
        KeepAlive hold = loop.keepAlive().unref();

        assertThat(loop.activeResources()).isEmpty();
        hold.ref();
        assertThat(loop.activeResources()).map(ActiveResource::description).containsExactly("keep-alive");
    }

    @Test
    void intervalIsListedDuringItsOwnCallback() {
        List<ActiveResource> seen = new ArrayList<>();
        loop.setInterval(() -> seen.addAll(loop.activeResources()), 5);
        driver.advanceBy(Duration.ofMillis(5));

        assertThat(seen).map(ActiveResource::description).containsExactly("interval of 5 ms");
    }

    @Test
    void withoutAListenerThereAreNoSites() {
        List<ActiveResource> seen = new ArrayList<>();
        PhaseLoop.run(plain -> {
            plain.offload(() -> 1);
            seen.addAll(plain.activeResources());
        });

        assertThat(seen).map(ActiveResource::toString).containsExactly("offloaded work");
    }
}
