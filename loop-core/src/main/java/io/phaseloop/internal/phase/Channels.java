package io.phaseloop.internal.phase;

import io.phaseloop.ChannelWatch;
import io.phaseloop.KeepAlive;
import io.phaseloop.Phase;
import io.phaseloop.VirtualClock.Wait;
import io.phaseloop.internal.Nanos;
import io.phaseloop.internal.Parker;
import io.phaseloop.internal.ShrinkingSet;
import io.phaseloop.internal.TaskRing;
import io.phaseloop.internal.run.Binder;
import io.phaseloop.internal.run.CallbackRunner;
import io.phaseloop.internal.run.ErrorPolicy;
import io.phaseloop.internal.run.Holds;
import io.phaseloop.internal.thread.LoopThread;
import io.phaseloop.spi.HostedChannel;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.CancelledKeyException;
import java.nio.channels.SelectableChannel;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.IntConsumer;
import java.util.function.LongConsumer;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** The poll phase's selector, opened for the first channel. Loop thread only, except {@link #unpark()}. */
public final class Channels implements Parker {
    /** How soon a sleeping loop finds that another thread has closed a watched channel. */
    private static final long CLOSE_CHECK_NANOS = 1_000_000_000;

    private final LoopThread thread;
    private final CallbackRunner runner;
    private final ErrorPolicy errors;
    private final Binder binder;
    private final Holds holds;
    private final ShrinkingSet<Watch> watches = new ShrinkingSet<>();
    private final List<LongConsumer> lastWork = new ArrayList<>();
    private final TaskRing ready = new TaskRing();

    /** Published to a waking thread by the inbox. */
    private @Nullable Selector selector;

    public Channels(LoopThread thread, CallbackRunner runner, ErrorPolicy errors, Binder binder, Holds holds) {
        this.thread = thread;
        this.runner = runner;
        this.errors = errors;
        this.binder = binder;
        this.holds = holds;
    }

    public ChannelWatch watch(String description, SelectableChannel channel, int interestOps, IntConsumer onReady)
            throws IOException {
        return add(new Watch(
                register(channel, interestOps),
                description,
                onReady,
                callback -> binder.bind(description, callback),
                () -> {}));
    }

    public HostedChannel host(String description, SelectableChannel channel, IntConsumer onReady, Runnable onLoopEnd)
            throws IOException {
        Watch watch = add(new Watch(
                register(channel, 0),
                description,
                onReady,
                callback -> binder.observe(description, callback, null),
                onLoopEnd));
        return new HostedChannel(watch, watch.key);
    }

    private Watch add(Watch watch) {
        watch.key.attach(watch);
        watches.add(watch);
        return watch;
    }

    private SelectionKey register(SelectableChannel channel, int interestOps) throws IOException {
        if (selector == null) {
            selector = channel.provider().openSelector();
        }
        SelectionKey earlier = channel.keyFor(selector);
        if (earlier != null && !((Watch) earlier.attachment()).isOver()) {
            throw new IllegalStateException(
                    channel + " is already watched by " + thread + ". Cancel that watch first.");
        }
        if (earlier != null) {
            ((Watch) earlier.attachment()).release();
            flushCancelled();
        }
        return channel.configureBlocking(false).register(selector, interestOps);
    }

    boolean hasWatches() {
        return watches.size() > 0;
    }

    /** A cancelled key counts until the next select, which is also when its closed channel gives up its descriptor. */
    boolean isEmpty() {
        return selector == null || (!hasWatches() && selector.keys().isEmpty());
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
        select(key -> ((Watch) key.attachment()).selected(), hasWatches() ? Math.min(nanos, CLOSE_CHECK_NANOS) : nanos);
        // The selector says nothing of a channel that was closed behind its watch's back, but it has one key fewer.
        if (selector != null && selector.keys().size() < watches.size()) {
            watches.toList().stream().filter(Watch::isOver).forEach(Watch::selected);
        }
    }

    @Override
    public void unpark() {
        if (selector != null) {
            selector.wakeup();
        }
    }

    private void select(Consumer<SelectionKey> action, long nanos) {
        try {
            if (selector != null && nanos == 0) {
                selector.selectNow(action);
            } else if (selector != null) {
                selector.select(action, nanos == Nanos.NEVER ? 0 : Nanos.ceilMillis(nanos));
            }
        } catch (IOException e) {
            throw new UncheckedIOException("The selector of " + thread + " failed", e);
        }
    }

    void runReady() {
        runner.runBatch(Phase.POLL, ready, ready.size());
    }

    public void beforeClose(LongConsumer work) {
        lastWork.add(work);
    }

    /** Lets resources wind down, together within that much real time. */
    public void runLastWork(long nanos) {
        long deadline = Nanos.plus(Nanos.now(), nanos);
        for (LongConsumer work : lastWork) {
            errors.guard(() -> work.accept(Math.max(0, deadline - Nanos.now())));
        }
    }

    /** Closes the selector and every channel that is still watched. */
    public void close() {
        watches.toList().forEach(watch -> errors.guard(watch.onLoopEnd::run));
        for (Watch watch : watches.toList()) {
            if (!watch.isOver()) {
                errors.guard(watch.key.channel()::close);
            }
        }
        if (selector != null) {
            errors.guard(selector::close);
        }
    }

    private final class Watch implements ChannelWatch {
        private final SelectionKey key;
        private final KeepAlive hold;
        private final Runnable callback;
        private final Runnable onLoopEnd;
        private final Runnable dispatch = this::dispatch;
        private volatile boolean cancelled;
        private boolean queued;

        /** Added up, because a selector may report one key several times, with part of its operations in each. */
        private int selectedOps;

        private int readyOps;

        Watch(
                SelectionKey key,
                String description,
                IntConsumer onReady,
                UnaryOperator<Runnable> binding,
                Runnable onLoopEnd) {
            this.key = key;
            this.hold = holds.acquire(description, Holds.Kind.KEEP_ALIVE, Wait.CHANNEL);
            this.callback = binding.apply(() -> onReady.accept(readyOps));
            this.onLoopEnd = onLoopEnd;
        }

        @Override
        public void interestOps(int ops) {
            thread.check("interestOps");
            try {
                key.interestOps(ops);
            } catch (CancelledKeyException over) {
                // Asking first would race with a close on another thread.
            }
        }

        @Override
        public ChannelWatch ref() {
            hold.ref();
            return this;
        }

        @Override
        public ChannelWatch unref() {
            hold.unref();
            return this;
        }

        @Override
        public boolean hasRef() {
            return hold.hasRef();
        }

        @Override
        public void cancel() {
            cancelled = true;
            thread.runOrDeliver(this::release);
        }

        @Override
        public void closeChannel() throws IOException {
            thread.check("closeChannel");
            cancel();
            if (key.channel().isRegistered()) {
                flushCancelled();
            }
            key.channel().close();
        }

        private void release() {
            key.cancel();
            hold.close();
            watches.remove(this);
        }

        private boolean isOver() {
            return cancelled || !key.isValid();
        }

        private void selected() {
            try {
                selectedOps |= key.readyOps();
            } catch (CancelledKeyException closed) {
                // The dispatch finds that the watch is over.
            }
            if (!queued) {
                queued = true;
                ready.add(dispatch);
            }
        }

        private void dispatch() {
            queued = false;
            // An earlier callback of this phase may have cancelled the watch, or withdrawn its interest.
            readyOps = isOver() ? 0 : selectedOps & interestOps();
            selectedOps = 0;
            if (readyOps != 0) {
                callback.run();
            }
            if (isOver()) {
                release();
            }
        }

        private int interestOps() {
            try {
                return key.interestOps();
            } catch (CancelledKeyException closedByAnotherThread) {
                return 0;
            }
        }
    }
}
