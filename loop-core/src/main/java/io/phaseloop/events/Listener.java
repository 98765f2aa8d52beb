package io.phaseloop.events;

import io.phaseloop.Registration;
import io.phaseloop.internal.IntrusiveList;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One listener, which is also its node in a {@link ListenerList}. Loop thread only, except for {@link #close}. */
final class Listener<T extends @Nullable Object> extends IntrusiveList.Node<Listener<?>> implements Registration {
    private final EventEmitter emitter;
    final Consumer<? super T> callback;
    private final boolean once;
    private boolean called;
    private volatile boolean closedElsewhere;

    /** Null once it has been removed. */
    @Nullable
    ListenerList list;

    /** Grows along the list. */
    long position;

    Listener(EventEmitter emitter, Consumer<? super T> callback, boolean once) {
        this.emitter = emitter;
        this.callback = callback;
        this.once = once;
    }

    /** Returns whether the callback was called. */
    boolean call(T value) {
        // An earlier listener may have emitted the event again, and a once listener has heard that.
        if (closedElsewhere || called) {
            return false;
        }
        if (once) {
            called = true;
            remove();
        }
        callback.accept(value);
        return true;
    }

    /** Another thread cannot know whether an emit is under way, so its close must hold for that one too. */
    @Override
    public void close() {
        if (emitter.loop().inLoop()) {
            remove();
        } else {
            closedElsewhere = true;
            emitter.port().deliver(this::remove);
        }
    }

    void remove() {
        ListenerList from = list;
        if (from != null) {
            from.remove(this);
            if (from.size() == 0) {
                emitter.forget(from);
            }
        }
    }
}
