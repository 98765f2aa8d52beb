package io.phaseloop.netty;

import static io.phaseloop.spi.Arguments.required;

import io.netty.channel.Channel;
import io.netty.util.concurrent.FastThreadLocalThread;
import io.phaseloop.LoopBuilder;
import io.phaseloop.PhaseLoop;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.ThreadFactory;

/**
 * Runs Netty's NIO channels on loops, so that a handler may use its loop's promises and timers with no change of thread.
 * Any thread may call these methods.
 *
 * <pre>{@code
 * PhaseLoop loop = PhaseLoop.builder().threadFactory(NettyLoop.threadFactory()).start();
 * HttpServer.create().runOn(NettyLoop.group(loop)).handle(handler).bindNow();
 * }</pre>
 */
public final class NettyLoop {
    private NettyLoop() {}

    /**
     * A new group with an event loop on each of these loops.
     *
     * @throws IllegalArgumentException if there is no loop, or one is given twice
     */
    public static LoopGroup group(PhaseLoop... loops) {
        return group(Arrays.asList(required(loops, "group", "loops")));
    }

    /** Like {@link #group(PhaseLoop...)}. */
    public static LoopGroup group(List<PhaseLoop> loops) {
        required(loops, "group", "loops").forEach(loop -> required(loop, "group", "loop"));
        if (loops.isEmpty() || loops.stream().distinct().count() < loops.size()) {
            throw new IllegalArgumentException("group() was given " + loops + ". Pass at least one loop, each once.");
        }
        return new LoopGroup(loops);
    }

    /**
     * For {@link LoopBuilder#threadFactory}: makes threads of Netty's own kind, named after their loops. A group works on any thread, but only on
     * these does Netty keep its caches of buffers and objects.
     */
    public static ThreadFactory threadFactory() {
        return body -> {
            Thread thread = new FastThreadLocalThread(body, "");
            thread.setDaemon(false);
            return thread;
        };
    }

    /**
     * Lets the channel's loop end while the channel is open, whatever its group says.
     *
     * @throws IllegalArgumentException if the channel is open and not registered with a {@link LoopGroup}
     */
    public static void unref(Channel channel) {
        setReferenced("unref", channel, false);
    }

    /** Undoes {@link #unref} or {@link LoopGroup#unref()} for one channel. */
    public static void ref(Channel channel) {
        setReferenced("ref", channel, true);
    }

    private static void setReferenced(String method, Channel channel, boolean referenced) {
        if (required(channel, method, "channel").isRegistered()
                && channel.eventLoop() instanceof HostedEventLoop host) {
            host.setReferenced(channel, referenced);
        } else if (channel.isOpen()) {
            throw new IllegalArgumentException(
                    method + "() was given " + channel + ", which is not registered with a NettyLoop.group().");
        }
    }
}
