package io.phaseloop.conformance.adapters;

import static org.assertj.core.api.Assertions.assertThat;

import io.phaseloop.LoopClosedException;
import io.phaseloop.Phase;
import io.phaseloop.PhaseLoop;
import io.phaseloop.events.Event;
import io.phaseloop.events.EventEmitter;
import io.phaseloop.net.TcpServer;
import io.phaseloop.net.TcpSocket;
import io.reactivex.rxjava3.core.Flowable;
import io.reactivex.rxjava3.processors.PublishProcessor;
import io.reactivex.rxjava3.subscribers.TestSubscriber;
import java.lang.ref.WeakReference;
import java.net.InetAddress;
import java.net.Socket;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The loop is never what keeps a wait in memory, and yet tells each one that is still reachable. */
class DeadWaitsTest extends OnDrivenLoop {
    private static final Event<String> LINE = Event.named("line");

    private final EventEmitter emitter = new EventEmitter(loop);

    private List<Flowable<?>> waitsOnDroppedSources(Library library) {
        return List.of(
                library.events(new EventEmitter(loop), LINE, 1, "ERROR"),
                library.occurrences(new EventEmitter(loop), LINE, 1, "ERROR"),
                library.view(loop, Phase.CHECK).emitOn(PublishProcessor.create()));
    }

    @ParameterizedTest
    @EnumSource
    void waitWhoseSourceAndSubscriberAreGoneIsCollected(Library library) {
        List<WeakReference<Object>> subscribers = waitsOnDroppedSources(library).stream()
                .map(wait -> new WeakReference<Object>(wait.test()))
                .toList();
        driver.runUntilIdle();
        assertCollected(subscribers);
    }

    @ParameterizedTest
    @EnumSource
    void waitIsToldIfOnlyItsSubscriberOrOnlyItsSourceIsLeft(Library library) {
        List<TestSubscriber<?>> subscribers = new ArrayList<>();
        waitsOnDroppedSources(library).forEach(wait -> subscribers.add(wait.test()));
        PublishProcessor<String> source = PublishProcessor.create();
        List.of(
                        library.events(emitter, LINE, 1, "ERROR"),
                        library.view(loop, Phase.CHECK).emitOn(source))
                .forEach(wait -> wait.doOnError(failure -> log.add("told")).subscribe(new TestSubscriber<>()));
        assertCollected(List.of(new WeakReference<>(new Object())));
        driver.close();
        subscribers.forEach(each -> each.assertError(LoopClosedException.class));
        assertThat(log).containsExactly("told", "told");
        assertThat(source.hasSubscribers()).isFalse();
    }

    @ParameterizedTest
    @EnumSource
    void subscriptionsToASocketCompleteAtItsCloseAndAreCollected(Library library) throws Exception {
        int connections = 20;
        CountDownLatch completed = new CountDownLatch(connections);
        List<WeakReference<Object>> subscribers = new CopyOnWriteArrayList<>();
        try (PhaseLoop started = PhaseLoop.start()) {
            int port = started.call(() -> new TcpServer(started, socket -> {
                                subscribers.add(
                                        new WeakReference<>(library.occurrences(socket, TcpSocket.END, 1, "ERROR")
                                                .doOnComplete(completed::countDown)
                                                .test()));
                                socket.resume();
                                socket.end("hi");
                            })
                            .listen(0, InetAddress.getLoopbackAddress().getHostAddress())
                            .port())
                    .get();
            for (int i = 0; i < connections; i++) {
                try (Socket client = new Socket(InetAddress.getLoopbackAddress(), port)) {
                    assertThat(client.getInputStream().readAllBytes()).hasSize(2);
                }
            }
            completed.await();
            started.call(() -> "past the last close").get();
            assertCollected(subscribers);
        }
    }
}
