package io.phaseloop.netty;

import io.netty.channel.Channel;
import io.netty.channel.IoOps;
import io.netty.channel.IoRegistration;
import io.netty.channel.ServerChannel;
import io.netty.channel.nio.NioIoEvent;
import io.netty.channel.nio.NioIoHandle;
import io.netty.channel.nio.NioIoOps;
import io.phaseloop.ChannelWatch;
import io.phaseloop.PhaseLoop;
import io.phaseloop.spi.HostedChannel;
import io.phaseloop.spi.IoPort;
import io.phaseloop.spi.LoopPort;
import java.io.IOException;
import java.nio.channels.SelectionKey;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The channels that one event loop has in its loop's selector. Loop thread only. */
final class Registrations {
    private static final NioIoEvent[] EVENTS = IntStream.range(0, 2 * SelectionKey.OP_ACCEPT)
            .mapToObj(ready -> new Event(NioIoOps.valueOf(ready)))
            .toArray(NioIoEvent[]::new);

    private final PhaseLoop loop;
    private final BooleanSupplier groupHasRef;
    private final Map<Object, Entry> byHandle = new LinkedHashMap<>();
    private Runnable onLoopEnd = () -> {};

    Registrations(PhaseLoop loop, BooleanSupplier groupHasRef) {
        this.loop = loop;
        this.groupHasRef = groupHasRef;
    }

    /** Netty registers a channel by its innards, and only their promise tells whose they are. */
    static @Nullable Channel channelOf(NioIoHandle handle) {
        return handle instanceof Channel.Unsafe unsafe ? unsafe.voidPromise().channel() : null;
    }

    /** Sets what to do if the loop ends with channels open, just before it closes their sockets. */
    void onLoopEnd(Runnable action) {
        onLoopEnd = action;
    }

    IoRegistration add(NioIoHandle handle) throws IOException {
        Entry entry = new Entry(handle);
        byHandle.put(handle, entry);
        entry.applyReference();
        handle.registered();
        return entry;
    }

    boolean isEmpty() {
        return byHandle.isEmpty();
    }

    void setReferenced(Channel channel, boolean referenced) {
        Entry entry = byHandle.get(channel.unsafe());
        if (entry != null) {
            entry.ownReference = referenced;
            entry.applyReference();
        }
    }

    void applyReferences() {
        byHandle.values().forEach(Entry::applyReference);
    }

    void stopListening() {
        for (Entry entry : entries()) {
            if (channelOf(entry.handle) instanceof ServerChannel server) {
                var unused = server.close();
            }
        }
    }

    void discardInput() {
        for (Entry entry : entries()) {
            Channel channel = channelOf(entry.handle);
            if (channel != null) {
                GracefulClose.discardInput(loop, channel);
            }
        }
    }

    void closeGracefully() {
        for (Entry entry : entries()) {
            Channel channel = channelOf(entry.handle);
            if (channel == null) {
                entry.closeAtOnce();
            } else {
                GracefulClose.begin(loop, channel);
            }
        }
    }

    void closeAtOnce() {
        entries().forEach(Entry::closeAtOnce);
    }

    private List<Entry> entries() {
        return List.copyOf(byHandle.values());
    }

    private record Event(NioIoOps ops) implements NioIoEvent {}

    private final class Entry implements IoRegistration {
        private final NioIoHandle handle;
        private final ChannelWatch watch;
        private final SelectionKey key;
        private final AtomicBoolean cancelled = new AtomicBoolean();

        /** Null while the channel follows its group. */
        private @Nullable Boolean ownReference;

        /** As in Node, a connect or a write that is under way keeps the loop alive, ref'd or not. */
        private boolean isBusy;

        Entry(NioIoHandle handle) throws IOException {
            this.handle = handle;
            Channel channel = channelOf(handle);
            String description =
                    "Netty channel " + (channel == null ? handle : channel.id().asShortText());
            HostedChannel hosted =
                    IoPort.of(loop).host(description, handle.selectableChannel(), this::ready, onLoopEnd);
            this.watch = hosted.watch();
            this.key = hosted.key();
        }

        private void ready(int operations) {
            handle.handle(this, EVENTS[operations]);
        }

        void applyReference() {
            if (isBusy || (ownReference == null ? groupHasRef.getAsBoolean() : ownReference)) {
                watch.ref();
            } else {
                watch.unref();
            }
        }

        void closeAtOnce() {
            Channel channel = channelOf(handle);
            if (channel == null) {
                cancel();
            } else {
                GracefulClose.warnOfUnsent(channel);
            }
            try {
                handle.close();
            } catch (Exception failure) {
                LoopPort.of(loop).reportUncaught(failure);
            }
        }

        @Override
        @SuppressWarnings({"unchecked", "TypeParameterUnusedInFormals"}) // NIO handles expect their key here.
        public <T> T attachment() {
            return (T) key;
        }

        @Override
        public long submit(IoOps operations) {
            if (!(operations instanceof NioIoOps nio)) {
                throw new IllegalArgumentException("submit() was given " + operations + ". Pass NioIoOps.");
            }
            if (!isValid()) {
                return -1;
            }
            key.interestOps(nio.value());
            if (isBusy != nio.isIncludedIn(SelectionKey.OP_CONNECT | SelectionKey.OP_WRITE) && loop.inLoop()) {
                isBusy = !isBusy;
                applyReference();
            }
            return nio.value();
        }

        @Override
        public boolean isValid() {
            return !cancelled.get() && key.isValid();
        }

        /** Any thread. */
        @Override
        public boolean cancel() {
            if (!cancelled.compareAndSet(false, true)) {
                return false;
            }
            watch.cancel();
            LoopPort.of(loop).runOrDeliver(() -> byHandle.remove(handle, this));
            handle.unregistered();
            return true;
        }
    }
}
