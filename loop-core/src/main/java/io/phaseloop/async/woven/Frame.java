package io.phaseloop.async.woven;

import static io.phaseloop.internal.Checks.required;
import static java.util.Objects.requireNonNull;

import io.phaseloop.Promise;
import io.phaseloop.async.AsyncIterable;
import io.phaseloop.async.Yielder;
import org.jspecify.annotations.Nullable;

/**
 * One call of a woven body: its code, its place and its locals. Woven code calls the public methods, which are static
 * where an operand is already on the stack. Subclasses decide what waiting and yielding mean. Loop thread only.
 */
public abstract class Frame extends Locals {
    private @Nullable StateMachine code;
    private @Nullable String sites;
    private int state;

    /** A frame that has no code yet. */
    protected Frame() {}

    /** Sets the code, once the captured values have been kept. {@code sites} gives the line of each state. */
    public final void begin(int references, StateMachine code, String sites) {
        this.code = code;
        this.sites = sites;
        keepOnly(references);
    }

    /** Where the body goes on: 0 at the start, or the number of a suspension. */
    public final int state() {
        return state;
    }

    /** Ends a suspension's saving. The body returns the result. */
    public final Object suspend(int nextState, int references) {
        state = nextState;
        keepOnly(references);
        return this;
    }

    /** Begins {@code await(promise)}. */
    public static void await(@Nullable Promise<?> promise, Frame frame) {
        frame.waitFor(promise);
    }

    /** Begins {@code out.yield(value)}. */
    @SuppressWarnings("NamedLikeContextualKeyword")
    public static void yield(Yielder<?> out, @Nullable Object value, Frame frame) {
        frame.yielding(out).beginYield(value);
    }

    /** Begins {@code out.yieldCompose(promise)}. */
    public static void yieldCompose(Yielder<?> out, Promise<?> promise, Frame frame) {
        frame.yielding(out).beginYieldCompose(required(promise, "yieldCompose", "promise"));
    }

    /** Begins {@code out.yieldAll(source)}. */
    public static void yieldAll(Yielder<?> out, AsyncIterable<?> source, Frame frame) {
        frame.yielding(out).beginYieldAll(required(source, "yieldAll", "source"));
    }

    /** Ends a suspension: returns the value that the body waited for, or throws the failure. */
    public static @Nullable Object valueOf(@Nullable Object outcome) throws Throwable {
        if (outcome instanceof Thrown thrown) {
            throw thrown.failure();
        }
        return outcome;
    }

    /** Keeps a reference. */
    public static void keep(@Nullable Object value, Frame frame, int index) {
        frame.setReference(index, value);
    }

    /** Keeps a number. */
    public static void keep(int value, Frame frame, int index) {
        frame.setNumber(index, value);
    }

    /** Keeps a number. */
    public static void keep(long value, Frame frame, int index) {
        frame.setNumber(index, value);
    }

    /** Keeps a number. */
    public static void keep(float value, Frame frame, int index) {
        frame.setNumber(index, Float.floatToRawIntBits(value));
    }

    /** Keeps a number. */
    public static void keep(double value, Frame frame, int index) {
        frame.setNumber(index, Double.doubleToRawLongBits(value));
    }

    /** A kept reference. */
    public final @Nullable Object reference(int index) {
        return getReference(index);
    }

    /** A kept number. */
    public final int intValue(int index) {
        return (int) getNumber(index);
    }

    /** A kept number. */
    public final long longValue(int index) {
        return getNumber(index);
    }

    /** A kept number. */
    public final float floatValue(int index) {
        return Float.intBitsToFloat(intValue(index));
    }

    /** A kept number. */
    public final double doubleValue(int index) {
        return Double.longBitsToDouble(getNumber(index));
    }

    /** Has the body resumed when the promise is settled, or in one microtask if it is null. */
    protected abstract void waitFor(@Nullable Promise<?> promise);

    /** The function that is waiting for this one, if there is exactly one. */
    protected abstract @Nullable Frame caller();

    /** Runs the body with a value or a {@link Thrown}. Returns this frame if it is suspended again, or else its result. */
    protected final @Nullable Object run(@Nullable Object outcome) throws Throwable {
        return requireNonNull(code).resume(this, outcome);
    }

    /** Lets go of the body and its locals. */
    protected final void release() {
        code = null;
        keepOnly(0);
    }

    /** The outcome that makes the suspension throw. The failure's stack now names this function and its callers. */
    protected final Thrown awaitedFailure(Throwable failure) {
        AsyncStack.extend(failure, this);
        return new Thrown(failure);
    }

    /** The suspension at which the body waits. Null before the first. */
    final @Nullable StackTraceElement site() {
        return state == 0 ? null : AsyncStack.site(requireNonNull(sites), state);
    }

    @SuppressWarnings("ReferenceEquality")
    private Yields yielding(Yielder<?> out) {
        if (out != this) {
            throw new IllegalStateException(
                    "A generator yielded through another generator's yielder. Use the parameter of its own body.");
        }
        return (Yields) this;
    }

    /** An outcome that is a failure, as distinct from a value that happens to be a {@code Throwable}. */
    public record Thrown(Throwable failure) {}

    /** What the frame of a generator adds. Each method has the body resumed later. */
    public interface Yields {
        /** See {@link Yielder#yield}. */
        void beginYield(@Nullable Object value);

        /** See {@link Yielder#yieldCompose}. */
        void beginYieldCompose(Promise<?> promise);

        /** See {@link Yielder#yieldAll}. */
        void beginYieldAll(AsyncIterable<?> source);
    }
}
