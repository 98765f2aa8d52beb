package io.phaseloop.net;

import static io.phaseloop.support.Waits.await;
import static io.phaseloop.support.Waits.onLoop;
import static io.phaseloop.support.Waits.untilCollected;
import static org.assertj.core.api.Assertions.assertThat;

import io.phaseloop.PhaseLoop;
import io.phaseloop.spi.events.EventPublisher;
import io.phaseloop.spi.events.EventPublisher.Buffering;
import io.phaseloop.spi.events.EventPublisher.Overflow;
import java.io.IOException;
import java.lang.ref.Reference;
import java.lang.ref.WeakReference;
import java.nio.channels.Channels;
import java.nio.channels.SocketChannel;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Flow;
import org.junit.jupiter.api.Test;

/** A server that runs on must keep nothing of a connection that has closed. */
class ClosedSocketTest {
    private final CompletableFuture<Reference<TcpSocket>> accepted = new CompletableFuture<>();
    private final CompletableFuture<Void> completed = new CompletableFuture<>();

    @Test
    void itsSubscriptionsCompleteAndItIsGarbageWithItsWaits() throws IOException {
        try (PhaseLoop loop = PhaseLoop.start()) {
            int port = onLoop(
                    loop, () -> new TcpServer(loop, this::serve).listen(0).port());
            try (SocketChannel client = Loopback.blockingClient(port)) {
                assertThat(Channels.newInputStream(client).readAllBytes()).hasSize(2);
            }
            await(completed);
            untilCollected("the socket", await(accepted));
        }
    }

    private void serve(TcpSocket socket) {
        accepted.complete(new WeakReference<>(socket));
        EventPublisher.occurrences(socket, TcpSocket.END, new Buffering(1, Overflow.ERROR, IllegalStateException::new))
                .subscribe(new Completion());
        socket.setTimeout(3_600_000).once(TcpSocket.TIMEOUT).thenRun(socket::destroy);
        socket.resume();
        socket.end("hi");
    }

    private final class Completion implements Flow.Subscriber<Long> {
        @Override
        public void onSubscribe(Flow.Subscription subscription) {
            subscription.request(1);
        }

        @Override
        public void onNext(Long count) {}

        @Override
        public void onError(Throwable failure) {
            completed.completeExceptionally(failure);
        }

        @Override
        public void onComplete() {
            completed.complete(null);
        }
    }
}
