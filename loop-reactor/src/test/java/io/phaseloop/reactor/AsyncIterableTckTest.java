package io.phaseloop.reactor;

import io.phaseloop.PhaseLoop;
import io.phaseloop.Promise;
import io.phaseloop.async.AsyncIterable;
import io.phaseloop.async.AsyncIterator;
import io.phaseloop.async.Next;
import org.reactivestreams.FlowAdapters;
import org.reactivestreams.Publisher;
import org.reactivestreams.tck.PublisherVerification;
import org.reactivestreams.tck.TestEnvironment;
import org.testng.annotations.AfterClass;
import org.testng.annotations.BeforeClass;

/** The Reactive Streams TCK on the core's bare publisher of an async iterable. */
public class AsyncIterableTckTest extends PublisherVerification<Long> {
    private PhaseLoop loop;

    public AsyncIterableTckTest() {
        super(new TestEnvironment(5000, 20, 20), 200);
    }

    @BeforeClass
    public void start() {
        loop = PhaseLoop.start();
    }

    @AfterClass
    public void stop() {
        loop.close();
    }

    @Override
    public Publisher<Long> createPublisher(long elements) {
        return publisherOf(() -> new Counter(elements));
    }

    @Override
    public Publisher<Long> createFailedPublisher() {
        return publisherOf(() -> {
            throw new IllegalStateException("no source");
        });
    }

    private Publisher<Long> publisherOf(AsyncIterable<Long> source) {
        return FlowAdapters.toPublisher(source.toPublisher(loop));
    }

    private final class Counter implements AsyncIterator<Long> {
        private final long count;
        private long given;

        Counter(long count) {
            this.count = count;
        }

        @Override
        public Promise<Next<Long>> next() {
            return loop.immediate().then(turn -> given < count ? Next.of(given++) : Next.end());
        }

        @Override
        public Promise<Next<Long>> close() {
            return Promise.resolve(Next.end());
        }
    }
}
