package io.phaseloop.stream;

import static io.phaseloop.internal.Checks.required;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.phaseloop.PhaseLoop;
import io.phaseloop.Promise;
import io.phaseloop.Registration;
import io.phaseloop.events.Event;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Takes bytes for a socket or a file, with the events of Node's {@code Writable}. Each is a {@link LoopStream}, and has
 * its {@code ERROR} and {@code CLOSE}.
 *
 * <p>It belongs to its loop's thread, unless a method says "any thread".
 */
public interface ByteSink extends AutoCloseable {
    /** A write returned false, and all data has since been written. In the poll or pending phase. */
    Event<@Nullable Void> DRAIN = Event.named("drain");

    /** After {@link #end()}, the system has all the data. By nextTick. */
    Event<@Nullable Void> FINISH = Event.named("finish");

    /**
     * Writes the data, now or when there is room. The array may be reused at once. Returns false if 64 KiB or more are
     * waiting: the data is still accepted, but wait for {@link #DRAIN} before writing more.
     *
     * <p>After {@link #end()} a write is refused with an {@code ERROR}, and the stream closes once the earlier data is
     * written. On a destroyed stream it is refused with no event. A refused write returns false.
     */
    boolean write(byte[] data);

    /**
     * Like {@link #write(byte[])}. The callback gets null once the system has the data, or else the failure: by nextTick
     * if that is known at once, otherwise in the poll, pending or close phase.
     */
    boolean write(byte[] data, Consumer<@Nullable Throwable> callback);

    /** Like {@link #write(byte[])}, in UTF-8. */
    default boolean write(String text) {
        return write(required(text, "write", "text").getBytes(UTF_8));
    }

    /** Like {@link #write(byte[], Consumer)}, in UTF-8. */
    default boolean write(String text, Consumer<@Nullable Throwable> callback) {
        return write(required(text, "write", "text").getBytes(UTF_8), callback);
    }

    /** Says that no more will be written. {@link #FINISH} follows once the system has all the data. */
    void end();

    /** Writes the data, then ends. */
    default void end(byte[] data) {
        write(data);
        end();
    }

    /** Writes the text in UTF-8, then ends. */
    default void end(String text) {
        write(text);
        end();
    }

    /** The size of the accepted writes that are not yet complete. */
    long writableLength();

    /** Whether a write would be accepted: the stream has not ended, failed or begun to close. */
    boolean isWritable();

    /** How many bytes have been written. As in Node, a socket counts those that are waiting, and a file does not. */
    long bytesWritten();

    /** Ends, and closes the stream after {@link #FINISH}. It does not wait. Any thread, any number of times. */
    @Override
    void close();

    /** Closes the stream now, and fails the writes that are waiting. Any thread. */
    void destroy();

    /** Like {@link #destroy()}, with an {@code ERROR}. Any thread. */
    void destroy(Throwable cause);

    /** Whether {@code CLOSE} has been emitted, or is being. */
    boolean isClosed();

    /** Adds a listener. */
    <T extends @Nullable Object> Registration on(Event<T> event, Consumer<? super T> listener);

    /** A promise of the event's next value. An {@code ERROR} before that rejects it. */
    <T extends @Nullable Object> Promise<T> once(Event<T> event);

    /** The loop that the stream belongs to. Any thread. */
    PhaseLoop loop();
}
