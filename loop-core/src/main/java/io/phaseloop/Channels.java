package io.phaseloop;

import io.phaseloop.internal.Nanos;
import io.phaseloop.internal.Parker;
import io.phaseloop.internal.TaskRing;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.SelectableChannel;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The poll phase's selector, opened for the first channel. Loop thread only, except {@link #unpark()}. */
final class Channels implements Parker {
    /** How soon a sleeping loop finds that another thread has closed a watched channel. */
    private static final long LOOKOUT_NANOS = 1_000_000_000;

    /** The watches whose channels a user may close directly, of which the selector says nothing. */
    final Set<ChannelWatch> exposed = new LinkedHashSet<>();

    private final Engine engine;
    private final TaskRing ready = new TaskRing();
    private final Consumer<SelectionKey> collector = this::collect;

    /** Published to a waking thread by {@link Inbox#sleep}. */
    private @Nullable Selector selector;

    Channels(Engine engine) {
        this.engine = engine;
    }

    SelectionKey register(SelectableChannel channel, int interestOps) throws IOException {
        if (selector == null) {
            selector = Selector.open();
        }
        SelectionKey earlier = channel.keyFor(selector);
        if (earlier != null && earlier.isValid()) {
            throw new IllegalStateException(
                    channel + " is already watched by " + engine.loop + ". Cancel that watch first.");
        }
        if (earlier != null) {
            flushCancelled();
        }
        return channel.configureBlocking(false).register(selector, interestOps);
    }

    /** A cancelled key counts until the next select, which is also when its closed channel gives up its descriptor. */
    boolean isEmpty() {
        return selector == null || (selector.keys().isEmpty() && exposed.isEmpty());
    }

    boolean hasReady() {
        return !ready.isEmpty();
    }

    void selectNow() {
        if (!isEmpty()) {
            park(0);
        }
    }

    /** Forgets cancelled keys now. Channels that are ready stay so for the next poll phase. */
    void flushCancelled() {
        select(key -> {}, 0);
    }

    @Override
    public void park(long nanos) {
        long longest = nanos;
        if (!exposed.isEmpty()) {
            for (ChannelWatch watch : exposed) {
                if (watch.isOver()) {
                    watch.selected(ready);
                }
            }
            longest = hasReady() ? 0 : Math.min(nanos, LOOKOUT_NANOS);
        }
        select(collector, longest);
    }

    @Override
    public void unpark() {
        if (selector != null) {
            selector.wakeup();
        }
    }

    private void collect(SelectionKey key) {
        ((ChannelWatch) key.attachment()).selected(ready);
    }

    private void select(Consumer<SelectionKey> action, long nanos) {
        try {
            if (selector != null && nanos == 0) {
                selector.selectNow(action);
            } else if (selector != null) {
                selector.select(action, nanos == Nanos.NEVER ? 0 : Nanos.ceilMillis(nanos));
            }
        } catch (IOException e) {
            throw new UncheckedIOException("The selector of " + engine.loop + " failed", e);
        }
    }

    void runReady() {
        engine.runner.runBatch(Phase.POLL, ready, ready.size());
    }

    /** Closes the selector and every channel that is still watched. */
    void close() {
        if (selector != null) {
            for (SelectionKey key : List.copyOf(selector.keys())) {
                if (key.isValid()) {
                    engine.errors.guard(key.channel()::close);
                }
            }
            engine.errors.guard(selector::close);
        }
    }
}
