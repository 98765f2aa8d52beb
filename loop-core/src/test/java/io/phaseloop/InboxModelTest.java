package io.phaseloop;

import io.phaseloop.internal.Nanos;
import io.phaseloop.internal.Parker;
import io.phaseloop.internal.phase.Channels;
import io.phaseloop.internal.thread.Inbox;
import io.phaseloop.internal.thread.Mode;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.TestFactory;

/** Model-checks the inbox by itself: waking the loop, and ending it. */
@Tag("thorough")
public class InboxModelTest {
    @TestFactory
    Stream<DynamicTest> noInterleavingLosesAnything() {
        return Stream.of(
                        new OfferAgainstParking(),
                        new OfferAgainstSelecting(),
                        new AbortAgainstParking(),
                        new TwoOffersAgainstTheEnd(),
                        new TwoOffersAcrossChunks())
                .map(race -> DynamicTest.dynamicTest(race.getClass().getSimpleName(), race::explore));
    }

    /** A lost wake-up shows as a hang. */
    public static class OfferAgainstParking extends ModelRace {
        final ModelSelector selector = new ModelSelector();
        Inbox inbox = new Inbox(2);
        Parker parker = selector;

        @Override
        void onLoop() {
            int taken = 0;
            while (taken < 2) {
                beforeSleep();
                inbox.sleep(parker, Nanos.NEVER);
                taken += inbox.poll() == null ? 0 : 1;
            }
        }

        void beforeSleep() {}

        @Override
        void onOtherThread(int number) {
            inbox.enqueue(new Nothing());
            inbox.enqueue(new Nothing());
        }
    }

    public static final class OfferAgainstSelecting extends OfferAgainstParking {
        private final Channels channels = HandshakeModelTest.engine(Mode.STARTED).channels;

        public OfferAgainstSelecting() {
            parker = channels;
            try {
                Field field = Channels.class.getDeclaredField("selector");
                field.setAccessible(true);
                field.set(channels, selector);
            } catch (ReflectiveOperationException e) {
                throw new LinkageError("Channels has no selector to replace", e);
            }
        }

        /** Unlike a parked thread, a selector loses a pending wake-up whenever a busy loop looks at its channels. */
        @Override
        void beforeSleep() {
            channels.park(0);
        }
    }

    public static final class AbortAgainstParking extends ModelRace {
        private final Inbox inbox = new Inbox(1);
        private final Parker parker = new ModelSelector();

        @Override
        void onLoop() {
            inbox.sleep(parker, Nanos.NEVER);
        }

        @Override
        void onOtherThread(int number) {
            inbox.beginAborting();
        }
    }

    public static class TwoOffersAgainstTheEnd extends ModelRace {
        final Inbox inbox = new Inbox(2);
        private final List<Runnable> taken = new ArrayList<>();
        private final Runnable[] accepted = new Runnable[2];

        @Override
        int otherThreads() {
            return accepted.length;
        }

        @Override
        void onLoop() {
            while (!inbox.tryEnd()) {
                taken.add(inbox.poll());
            }
        }

        @Override
        void onOtherThread(int number) {
            Runnable task = new Nothing();
            accepted[number - 1] = inbox.enqueue(task) ? task : null;
        }

        @Override
        void verify() {
            for (Runnable task : accepted) {
                check(task == null || taken.remove(task), "an accepted task is taken");
            }
            check(taken.isEmpty(), "a refused task is not taken");
        }
    }

    /** One slot of the inbox's first chunk is left. */
    public static final class TwoOffersAcrossChunks extends TwoOffersAgainstTheEnd {
        public TwoOffersAcrossChunks() {
            for (int i = 0; i < 511; i++) {
                inbox.enqueue(new Nothing());
                inbox.poll();
            }
        }
    }

    private static final class Nothing implements Runnable {
        @Override
        public void run() {}
    }
}
