package io.phaseloop.conformance;

import io.phaseloop.AsyncLocal;
import io.phaseloop.PhaseLoop;
import io.phaseloop.events.Event;
import io.phaseloop.net.TcpSocket;
import io.phaseloop.stream.ByteSink;
import io.phaseloop.stream.ByteStream;
import io.phaseloop.stream.LoopStream;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** The ops that sockets and file streams share, performed on the script's one subject. */
abstract class StreamScript {
    private static final List<Event<?>> EVENTS = List.of(
            TcpSocket.CONNECT,
            ByteStream.DATA,
            ByteStream.END,
            ByteSink.DRAIN,
            ByteSink.FINISH,
            LoopStream.ERROR,
            LoopStream.CLOSE);

    final Op first;
    final AsyncLocal<String> local = new AsyncLocal<>();

    @Nullable
    LoopStream subject;

    private final Queue<Op> steps;
    private final List<String> trace = new ArrayList<>();
    private boolean writeFailed;
    private boolean over;

    StreamScript(Op first, List<Op> steps) {
        this.first = first;
        this.steps = new ArrayDeque<>(steps);
    }

    /** Runs the script on a loop of its own, and returns the trace. */
    abstract List<String> run();

    final List<String> trace() {
        return trace;
    }

    final void begin(LoopStream stream) {
        subject = stream;
        perform(first.body());
    }

    final boolean hasSteps() {
        return !steps.isEmpty();
    }

    final void nextStep() {
        log("step");
        perform(steps.remove().body());
    }

    final void log(String entry) {
        if (!over) {
            trace.add(entry);
        }
    }

    final void logLast(String entry) {
        log(entry);
        over = true;
    }

    final LoopStream subject() {
        return Objects.requireNonNull(subject);
    }

    void perform(Op op) {
        PhaseLoop loop = subject().loop();
        Runnable later = () -> heard(op.kind(), op.id(), op.body());
        switch (op.kind()) {
            case "on" -> listen(op);
            case "within" -> local.run(op.id(), () -> perform(op.body()));
            case "nextTick" -> loop.nextTick(later);
            case "microtask" -> loop.queueMicrotask(later);
            case "immediate" -> loop.setImmediate(later);
            case "pause" -> ((ByteStream) subject()).pause();
            case "resume" -> ((ByteStream) subject()).resume();
            case "write" -> write(op, op.number("bytes"));
            case "end" -> ((ByteSink) subject()).end();
            case "close" -> subject().close();
            case "destroy" -> destroy(op);
            case "state" -> logState();
            default -> throw new IllegalArgumentException("unknown op \"" + op.kind() + "\"");
        }
    }

    void destroy(Op op) {
        if (op.fails()) {
            subject().destroy(new IllegalStateException(op.id()));
        } else {
            subject().destroy();
        }
    }

    final void write(Op op, int bytes) {
        ByteSink sink = (ByteSink) subject();
        if (!sink.isWritable() && !subject().isDestroyed() && !writeFailed && sink.writableLength() > 0) {
            return;
        }
        byte[] data = new byte[bytes];
        boolean room = op.has("do") ? sink.write(data, error -> calledBack(op, error)) : sink.write(data);
        log("write#" + op.id() + " " + room);
    }

    private void calledBack(Op write, @Nullable Throwable error) {
        writeFailed |= error != null;
        heard(error == null ? "written" : "unwritten", write.id(), write.body());
    }

    final void logState() {
        String state = "open";
        if (subject() instanceof ByteStream source) {
            state += " read " + source.bytesRead() + " paused " + source.isPaused();
        }
        if (subject() instanceof ByteSink sink) {
            state += " written " + sink.bytesWritten() + " waiting " + sink.writableLength();
        }
        log(subject().isDestroyed() ? "destroyed" : state);
    }

    /** Logs what was heard and in which context, and performs the ops between markers. */
    final void heard(String what, String id, List<Op> ops) {
        PhaseLoop loop = subject().loop();
        log(what + "#" + id + "@" + Objects.toString(local.get(), ""));
        loop.nextTick(() -> log("tick before#" + id));
        loop.queueMicrotask(() -> log("microtask#" + id));
        loop.setImmediate(() -> log("immediate#" + id));
        perform(ops);
        loop.nextTick(() -> log("tick after#" + id));
    }

    private void perform(List<Op> ops) {
        if (!over) {
            ops.forEach(this::perform);
        }
    }

    private void listen(Op op) {
        Event<?> event = EVENTS.stream()
                .filter(known -> known.toString().equals(op.text("event")))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException("unknown event \"" + op.text("event") + "\""));
        AtomicBoolean called = new AtomicBoolean();
        subject()
                .on(
                        event,
                        value -> heard(event + detail(value), op.id(), called.getAndSet(true) ? List.of() : op.body()));
    }

    private static String detail(@Nullable Object value) {
        if (value instanceof byte[] chunk) {
            return " " + chunk.length;
        }
        if (value instanceof IllegalStateException own) {
            return " " + own.getMessage();
        }
        return value == null ? "" : " failed";
    }
}
