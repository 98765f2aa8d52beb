package io.phaseloop.async.woven;

import io.phaseloop.async.AsyncAction;
import io.phaseloop.async.AsyncBody;
import io.phaseloop.async.GeneratorBody;
import io.phaseloop.async.Yielder;

/** What the weaver makes in place of a lambda that awaits or yields. */
@FunctionalInterface
@SuppressWarnings("FunctionalInterfaceMethodChanged") // A woven body cannot run without a frame.
public interface WovenBody extends AsyncBody<Object>, AsyncAction, GeneratorBody<Object> {
    /** Gives a new frame its code and the values that the lambda captured. */
    void load(Frame frame);

    @Override
    default Object call() {
        throw calledDirectly();
    }

    @Override
    default void run() {
        throw calledDirectly();
    }

    @Override
    default void run(Yielder<Object> out) {
        throw calledDirectly();
    }

    private static IllegalStateException calledDirectly() {
        return new IllegalStateException(
                "A body that awaits or yields was called as a plain function. Pass it to async() or generator().");
    }
}
