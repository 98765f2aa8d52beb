package io.phaseloop;

import org.jspecify.annotations.Nullable;

/** Keeps a loop from running dry until it is closed. Only {@link #close()} may be called off the loop's thread. */
public final class KeepAlive implements AutoCloseable {
    private final Engine engine;
    final Holds.Kind kind;
    final String description;
    final @Nullable Origin origin;
    private boolean referenced = true;
    private volatile boolean released;

    KeepAlive(Engine engine, Holds.Kind kind, String description) {
        this.engine = engine;
        this.kind = kind;
        this.description = description;
        this.origin = engine.binder.origin(description);
    }

    /** Makes this keep the loop alive again, after {@link #unref()}. */
    public KeepAlive ref() {
        return setReferenced("ref", true);
    }

    /** Lets the loop end although this is open, until {@link #ref()}. */
    public KeepAlive unref() {
        return setReferenced("unref", false);
    }

    /** Whether this is set to keep the loop alive. */
    public boolean hasRef() {
        engine.checkThread("hasRef");
        return referenced;
    }

    /** Lets go for good. Any thread; a second call does nothing. */
    @Override
    public void close() {
        if (!released) {
            released = true;
            engine.runOrDeliver(this::apply);
        }
    }

    private KeepAlive setReferenced(String method, boolean wanted) {
        engine.checkThread(method);
        referenced = wanted;
        apply();
        return this;
    }

    /** Tells the loop the present state, so that messages from several threads may arrive in any order. */
    void apply() {
        engine.holds.set(this, referenced && !released);
    }
}
