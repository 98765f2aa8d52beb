package io.phaseloop.stream;

import static io.phaseloop.internal.Checks.required;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.phaseloop.AbortException;
import io.phaseloop.AbortSignal;
import io.phaseloop.Promise;
import io.phaseloop.async.AsyncIterable;
import io.phaseloop.async.AsyncIterator;
import java.io.IOException;
import java.nio.charset.Charset;
import java.util.Objects;
import java.util.concurrent.Flow;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Reads bytes as text or lines, and copies a source into a {@link ByteSink}. A source is any {@link AsyncIterable}, such
 * as a {@link ByteStream} or a generator, or a publisher. Call these methods on the loop's thread.
 */
public final class Streams {
    /** The most characters that a line may have, unless {@link #lines(AsyncIterable, Charset, int)} is told otherwise. */
    public static final int MAX_LINE_LENGTH = 1024 * 1024;

    private Streams() {}

    /** The bytes as pieces of UTF-8 text. */
    public static AsyncIterable<String> text(AsyncIterable<byte[]> source) {
        return text(source, UTF_8);
    }

    /** Like {@link #text(AsyncIterable)}, from a publisher. */
    public static AsyncIterable<String> text(Flow.Publisher<byte[]> source) {
        return text(AsyncIterable.from(required(source, "text", "source")));
    }

    /**
     * The bytes as pieces of text, about one for each chunk. A character that is split between chunks comes whole, and
     * bytes that are no character become U+FFFD, as in Node. A reader that leaves early closes the source. A stream
     * can be read as text only once, and has no other reader from then on.
     */
    public static AsyncIterable<String> text(AsyncIterable<byte[]> source, Charset charset) {
        required(source, "text", "source");
        required(charset, "text", "charset");
        return () -> new TextIterator(source, charset, new Splitter.AsItComes());
    }

    /** The bytes as lines of UTF-8 text, each of at most {@link #MAX_LINE_LENGTH} characters. */
    public static AsyncIterable<String> lines(AsyncIterable<byte[]> source) {
        return lines(source, UTF_8, MAX_LINE_LENGTH);
    }

    /** Like {@link #lines(AsyncIterable)}, from a publisher. */
    public static AsyncIterable<String> lines(Flow.Publisher<byte[]> source) {
        return lines(AsyncIterable.from(required(source, "lines", "source")));
    }

    /**
     * The bytes as lines, decoded as by {@link #text(AsyncIterable, Charset)}. A line ends at LF, CR or CR LF, which is
     * left off, or at the end of the data. One of more than {@code maxLength} characters closes the source and fails the
     * reading with an {@link IOException}, so that a peer cannot fill the heap.
     */
    public static AsyncIterable<String> lines(AsyncIterable<byte[]> source, Charset charset, int maxLength) {
        required(source, "lines", "source");
        required(charset, "lines", "charset");
        if (maxLength <= 0) {
            throw new IllegalArgumentException("lines() was given a limit of " + maxLength + ". Pass a positive one.");
        }
        return () -> new TextIterator(source, charset, new LineSplitter(maxLength));
    }

    /**
     * Writes the source's values, each a {@code byte[]} or text in UTF-8, and then ends the sink: Node's
     * {@code stream.pipeline}. It reads only while the sink has room. The promise is fulfilled once a file is closed,
     * or a socket has emitted {@link ByteSink#FINISH}.
     *
     * <p>If either end fails or closes early, the source is closed, the sink is destroyed, and the promise is rejected
     * with the first failure. Meanwhile neither needs an {@code ERROR} listener.
     *
     * @throws IllegalStateException if the source is a stream that has another reader
     */
    public static Promise<@Nullable Void> pipeline(AsyncIterable<?> source, ByteSink sink) {
        return copy(source, sink, null);
    }

    /** Like {@link #pipeline(AsyncIterable, ByteSink)}. An abort fails it with an {@link AbortException}. */
    public static Promise<@Nullable Void> pipeline(AsyncIterable<?> source, ByteSink sink, AbortSignal signal) {
        return copy(source, sink, required(signal, "pipeline", "signal"));
    }

    /** Like {@link #pipeline(AsyncIterable, ByteSink)}, from a publisher, which a failure cancels. */
    public static Promise<@Nullable Void> pipeline(Flow.Publisher<?> source, ByteSink sink) {
        return pipeline(AsyncIterable.from(required(source, "pipeline", "source")), sink);
    }

    /** Like {@link #pipeline(Flow.Publisher, ByteSink)}. An abort fails it with an {@link AbortException}. */
    public static Promise<@Nullable Void> pipeline(Flow.Publisher<?> source, ByteSink sink, AbortSignal signal) {
        return pipeline(AsyncIterable.from(required(source, "pipeline", "source")), sink, signal);
    }

    /**
     * Like {@link #pipeline(AsyncIterable, ByteSink)}, for what {@code transform} makes of the stream, usually a
     * generator. A failure destroys the stream at once, even while the generator is waiting for it.
     */
    public static Promise<@Nullable Void> pipeline(
            ByteStream source, Function<? super ByteStream, ? extends AsyncIterable<?>> transform, ByteSink sink) {
        return transform(source, transform, sink, null);
    }

    /** Like {@link #pipeline(ByteStream, Function, ByteSink)}. An abort fails it with an {@link AbortException}. */
    public static Promise<@Nullable Void> pipeline(
            ByteStream source,
            Function<? super ByteStream, ? extends AsyncIterable<?>> transform,
            ByteSink sink,
            AbortSignal signal) {
        return transform(source, transform, sink, required(signal, "pipeline", "signal"));
    }

    /** The source, which if it is a stream then refuses any other reader. */
    @SuppressWarnings("unchecked") // A stream's values are chunks.
    static <T extends @Nullable Object> AsyncIterable<T> alone(AsyncIterable<T> source) {
        return source instanceof ByteStream stream ? () -> (AsyncIterator<T>) stream.soleIterator() : source;
    }

    private static Promise<@Nullable Void> copy(AsyncIterable<?> source, ByteSink sink, @Nullable AbortSignal signal) {
        ByteStream origin = required(source, "pipeline", "source") instanceof ByteStream stream ? stream : null;
        return Pipeline.run(origin, () -> alone(source), required(sink, "pipeline", "sink"), signal);
    }

    private static Promise<@Nullable Void> transform(
            ByteStream source,
            Function<? super ByteStream, ? extends AsyncIterable<?>> transform,
            ByteSink sink,
            @Nullable AbortSignal signal) {
        required(source, "pipeline", "source");
        required(transform, "pipeline", "transform");
        Supplier<AsyncIterable<?>> values = () -> Objects.requireNonNull(
                transform.apply(source), "The transform of pipeline() returned null. Return a generator.");
        return Pipeline.run(source, values, required(sink, "pipeline", "sink"), signal);
    }
}
