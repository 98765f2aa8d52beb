package io.phaseloop;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.ProtocolFamily;
import java.nio.channels.DatagramChannel;
import java.nio.channels.Pipe;
import java.nio.channels.SelectableChannel;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.channels.spi.AbstractSelectableChannel;
import java.nio.channels.spi.AbstractSelectionKey;
import java.nio.channels.spi.AbstractSelector;
import java.nio.channels.spi.SelectorProvider;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

/** The selector of macOS reports a key once for each operation that is ready. */
class SplitSelectionTest extends PortFixture {
    private final Provider provider = new Provider();

    @Test
    void watchHearsAllTheOperationsInOneCall() throws IOException {
        loop.watch(new Channel(provider), SelectionKey.OP_READ | SelectionKey.OP_WRITE, log::add);
        provider.reports = List.of(SelectionKey.OP_READ, SelectionKey.OP_WRITE);
        driver.runUntilIdle();
        provider.reports = List.of(SelectionKey.OP_READ);
        driver.runUntilIdle();

        assertThat(log).containsExactly(SelectionKey.OP_READ | SelectionKey.OP_WRITE, SelectionKey.OP_READ);
    }

    private static final class Provider extends SelectorProvider {
        List<Integer> reports = List.of();

        @Override
        public AbstractSelector openSelector() {
            return new SplittingSelector(this);
        }

        @Override
        public DatagramChannel openDatagramChannel() {
            throw new UnsupportedOperationException();
        }

        @Override
        public DatagramChannel openDatagramChannel(ProtocolFamily family) {
            throw new UnsupportedOperationException();
        }

        @Override
        public Pipe openPipe() {
            throw new UnsupportedOperationException();
        }

        @Override
        public ServerSocketChannel openServerSocketChannel() {
            throw new UnsupportedOperationException();
        }

        @Override
        public SocketChannel openSocketChannel() {
            throw new UnsupportedOperationException();
        }
    }

    private static final class SplittingSelector extends AbstractSelector {
        private final Provider script;
        private Key key;

        SplittingSelector(Provider script) {
            super(script);
            this.script = script;
        }

        @Override
        protected SelectionKey register(AbstractSelectableChannel channel, int operations, Object attachment) {
            key = new Key(channel, this);
            return key.interestOps(operations);
        }

        @Override
        public int selectNow(Consumer<SelectionKey> action) {
            for (int operation : script.reports) {
                key.ready = operation;
                action.accept(key);
            }
            script.reports = List.of();
            return 1;
        }

        @Override
        public Set<SelectionKey> keys() {
            return Set.of(key);
        }

        @Override
        public Set<SelectionKey> selectedKeys() {
            throw new UnsupportedOperationException();
        }

        @Override
        public int selectNow() {
            throw new UnsupportedOperationException();
        }

        @Override
        public int select(long timeout) {
            throw new UnsupportedOperationException();
        }

        @Override
        public int select() {
            throw new UnsupportedOperationException();
        }

        @Override
        public Selector wakeup() {
            return this;
        }

        @Override
        protected void implCloseSelector() {}
    }

    private static final class Key extends AbstractSelectionKey {
        private final SelectableChannel channel;
        private final Selector selector;
        private int interest;
        private int ready;

        Key(SelectableChannel channel, Selector selector) {
            this.channel = channel;
            this.selector = selector;
        }

        @Override
        public SelectableChannel channel() {
            return channel;
        }

        @Override
        public Selector selector() {
            return selector;
        }

        @Override
        public int interestOps() {
            return interest;
        }

        @Override
        public SelectionKey interestOps(int operations) {
            interest = operations;
            return this;
        }

        @Override
        public int readyOps() {
            return ready;
        }
    }

    private static final class Channel extends AbstractSelectableChannel {
        Channel(SelectorProvider provider) {
            super(provider);
        }

        @Override
        public int validOps() {
            return SelectionKey.OP_READ | SelectionKey.OP_WRITE;
        }

        @Override
        protected void implCloseSelectableChannel() {}

        @Override
        protected void implConfigureBlocking(boolean block) {}
    }
}
