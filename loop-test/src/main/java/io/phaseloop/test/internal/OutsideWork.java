package io.phaseloop.test.internal;

import io.phaseloop.Registration;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Hears when a thread hands work to others without the loop's knowledge: by making a thread, or through a library. Such
 * work may never report back within a run, as when a timeout on a library's own scheduler is cancelled.
 */
public final class OutsideWork {
    private static final List<String> KNOWN_SOURCES =
            List.of("reactor.core.", "reactor.test.", "org.reactivestreams.", "io.reactivex.", "io.phaseloop.");
    private static final List<String> ADAPTERS =
            List.of("io.phaseloop.reactor.", "io.phaseloop.rxjava.", "kotlinx.coroutines.");

    /** A new thread inherits nothing, but its maker is asked for the value, and so gives itself away. */
    private static final ThreadLocal<@Nullable Consumer<String>> listener = new InheritableThreadLocal<>() {
        @Override
        protected @Nullable Consumer<String> childValue(@Nullable Consumer<String> makers) {
            if (makers != null) {
                makers.accept("a new thread");
            }
            return null;
        }
    };

    // Guarded by the class's lock.
    private static int watchers;
    private static List<Registration> hooks = List.of();

    private OutsideWork() {}

    /** Tells {@code heard}, inside the call, of each such piece of work that this thread starts. Close it here too. */
    public static Registration watch(Consumer<String> heard) {
        Consumer<String> outer = listener.get();
        listener.set(heard);
        countWatchers(1);
        return () -> {
            listener.set(outer);
            countWatchers(-1);
        };
    }

    private static synchronized void countWatchers(int change) {
        if (watchers == 0) {
            hooks = Library.PRESENT.stream().map(Library::watchOutsideWork).toList();
        }
        watchers += change;
        if (watchers == 0) {
            hooks.forEach(Registration::close);
        }
    }

    static boolean isWatched() {
        return listener.get() != null;
    }

    static void report(String work) {
        Consumer<String> heard = listener.get();
        if (heard != null) {
            heard.accept(work);
        }
    }

    /** A future, or a source from another library, such as an HTTP client's, has threads behind it. */
    static void reportIfForeign(Object source) {
        String name = source.getClass().getName();
        if (KNOWN_SOURCES.stream().noneMatch(name::startsWith)) {
            report("the source " + name);
        } else if (name.endsWith("CompletionStage") || name.endsWith("FromFuture")) {
            report("a " + source.getClass().getSimpleName().split("From|Completion", 2)[0] + " of a future");
        }
    }

    /** For a source that {@code factory} is making now. It is how a client's callbacks get into a library. */
    static void reportIfCreated(Object source, Class<?> factory) {
        if (source.getClass().getName().endsWith("Create")) {
            String caller = callerOf(factory, name -> name.startsWith("io.reactivex."));
            if (ADAPTERS.stream().noneMatch(caller::startsWith)) {
                report("a source made with create()");
            }
        }
    }

    /**
     * The class that has called into a library's hook, past the frames that only pass the call on. Every scheduler calls
     * the hook, the loop's too, and none says who it is.
     */
    static String callerOf(Class<?> hooks, Predicate<String> passesOn) {
        return StackWalker.getInstance()
                .walk(frames -> frames.map(StackWalker.StackFrame::getClassName)
                        .dropWhile(name -> !name.equals(hooks.getName()))
                        .dropWhile(name -> name.equals(hooks.getName()) || passesOn.test(name))
                        .findFirst())
                .orElse("");
    }
}
