package io.phaseloop.conformance;

import io.phaseloop.AbortController;
import io.phaseloop.AbortSignal;
import io.phaseloop.PhaseLoop;
import io.phaseloop.Promise;
import io.phaseloop.Registration;
import io.phaseloop.function.CheckedRunnable;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeoutException;
import org.junit.jupiter.api.Test;

/** Java twins of the cases about abort signals, and the timers that take one. */
class AbortTwinsTest extends Twin {
    @Test
    void abortListeners() {
        builder.onUncaughtException(error -> log("uncaught " + error.getMessage()));
        assertPrintsAsNode("abort-listeners", loop -> {
            AbortController controller = new AbortController();
            AbortSignal signal = controller.signal();
            List<Registration> removed = new ArrayList<>();
            signal.onAbort(why -> {
                log("first: " + signal.aborted() + " " + why.getMessage());
                removed.forEach(Registration::close);
                signal.onAbort(same -> log("added by the first"));
                controller.abort(new RuntimeException("again"));
            });
            removed.add(signal.onAbort(why -> log("removed")));
            signal.onAbort(why -> {
                throw new RuntimeException("listener");
            });
            signal.onAbort(why -> log("last: " + signal.reason().getMessage()));
            loop.nextTick(() -> log("tick before"));
            signal.throwIfAborted();
            controller.abort(new RuntimeException("why"));
            log("abort returned");
            signal.onAbort(why -> log("added after"));
            logThrown(signal::throwIfAborted);
            AbortController lone = new AbortController();
            lone.signal().onAbort(why -> lone.signal().onAbort(same -> log("added by the last")));
            lone.abort();
        });
    }

    @Test
    void abortAny() {
        assertPrintsAsNode("abort-any", loop -> {
            AbortController a = new AbortController();
            AbortController b = new AbortController();
            AbortSignal older = AbortSignal.any(a.signal());
            AbortSignal both = AbortSignal.any(b.signal(), a.signal(), a.signal());
            AbortSignal nested = AbortSignal.any(both);
            AbortSignal quiet = AbortSignal.any(a.signal());
            AbortSignal onlyB = AbortSignal.any(b.signal());
            sayOnAbort("nested", nested);
            sayOnAbort("both", both);
            sayOnAbort("only b", onlyB);
            older.onAbort(why -> {
                log("older");
                sayOnAbort("quiet", quiet);
            });
            a.signal().onAbort(why -> {
                log("a, with nested aborted: " + nested.aborted());
                b.abort(new Exception("b"));
                log("made during the abort: " + AbortSignal.any(both).reason().getMessage());
            });
            sayOnAbort("b", b.signal());
            a.abort(new Exception("a"));
            log("first in the list wins: "
                    + AbortSignal.any(b.signal(), a.signal()).reason().getMessage());
            log("of none: " + AbortSignal.any().aborted());
        });
    }

    private void sayOnAbort(String name, AbortSignal signal) {
        signal.onAbort(why -> log(name + ": " + why.getMessage()));
    }

    @Test
    void abortTimeout() {
        assertPrintsAsNode("abort-timeout", loop -> {
            loop.setTimeout(() -> log("timer before"), 20);
            AbortSignal signal = AbortSignal.timeout(20);
            AbortSignal either = AbortSignal.any(new AbortController().signal(), signal);
            loop.setTimeout(() -> log("timer after: " + signal.aborted()), 20);
            either.onAbort(why -> log("either: " + why.equals(signal.reason())));
            signal.onAbort(why -> {
                log(why instanceof TimeoutException ? "TimeoutError" : why.toString());
                loop.nextTick(() -> log("tick"));
            });
            AbortSignal.timeout(60_000).onAbort(why -> log("never"));
        });
    }

    @Test
    void timerPromises() {
        assertPrintsAsNode("timer-promises", loop -> {
            countRounds(12);
            AbortController controller = new AbortController();
            AbortSignal live = new AbortController().signal();
            at("sleep", loop.sleep(60_000, controller.signal()));
            at("immediate", loop.immediate(controller.signal()));
            controller.abort(new Exception("stop"));
            at("sleep, aborted before", loop.sleep(60_000, controller.signal()));
            at("immediate, aborted before", loop.immediate(controller.signal()));
            loop.immediate(live).thenRun(say("immediate with signal"));
            loop.immediate().thenRun(say("immediate"));
            loop.setImmediate(() -> {
                log("plain immediate");
                loop.sleep(20, live).thenRun(say("sleep with signal"));
                loop.sleep(20).thenRun(say("sleep"));
                loop.setTimeout(() -> log("plain timer"), 20);
            });
        });
    }

    private void at(String name, Promise<?> promise) {
        promise.catchingAccept(error -> log(round + " " + name + ": " + error.getMessage() + ", "
                + error.getCause().getMessage()));
    }

    private CheckedRunnable say(String name) {
        return () -> {
            log(name);
            PhaseLoop.current().nextTick(() -> log("tick after " + name));
        };
    }
}
