package io.phaseloop;

import org.jspecify.annotations.Nullable;

/**
 * The state machine under {@link Promise}: settling, the waiting reactions, and the tracking of unhandled rejections.
 *
 * <p>Settling only queues microtasks and never runs one, so no chain can overflow the stack. Loop thread only.
 */
abstract sealed class PromiseState<T extends @Nullable Object> permits Promise {
    static final byte PENDING = 0;
    static final byte FULFILLED = 1;
    static final byte REJECTED = 2;

    /** Never changes. Not final, because on Arm a final field costs each new promise a fence: a quarter of a link. */
    Engine engine;

    private byte state;
    private boolean handled;
    private boolean reportedUnhandled;

    /** The value or the reason. While pending, the newest waiting reaction, which links to the older ones. */
    private @Nullable Object content;

    PromiseState(Engine engine) {
        this.engine = engine;
    }

    final void settle(byte outcome, @Nullable Object result) {
        Reaction<?> newest = (Reaction<?>) content;
        state = outcome;
        content = result;
        if (newest != null) {
            Reaction.queueOldestFirst(newest, outcome, result);
        } else if (outcome == REJECTED) {
            engine.runner.rejectionChecks.add(engine.binder.bindValues(this::reportIfUnhandled));
        }
    }

    /** Follows another promise: one microtask to subscribe, and one to take its outcome. */
    final void adopt(Promise<?> other) {
        if (other == this) {
            settle(REJECTED, new IllegalArgumentException("A promise cannot be resolved with itself."));
        } else if (other.engine != engine) {
            settle(REJECTED, foreign(other, engine));
        } else {
            engine.runner.microtasks.add(
                    engine.binder.bind("adopt", () -> other.subscribe(Reaction.forwardingTo(this))));
        }
    }

    static IllegalArgumentException foreign(Promise<?> promise, Engine waiter) {
        return new IllegalArgumentException("A promise of " + promise.engine.loop + " cannot be awaited on "
                + waiter.loop + ". Bridge it with Promise.from(promise.toFuture()).");
    }

    final void subscribe(Reaction<?> reaction) {
        if (state == PENDING) {
            reaction.waitBehind((Reaction<?>) content);
            content = reaction;
        } else {
            reaction.queue(state, content);
        }
        markHandled();
    }

    /** The outcome, which now counts as handled, as after a subscription. Null, with no effect, while pending. */
    final @Nullable Settled<T> claimOutcome() {
        if (state != PENDING) {
            markHandled();
        }
        return outcome();
    }

    private void markHandled() {
        if (reportedUnhandled && !handled) {
            engine.runner.lateCatchReports.add(() -> engine.errors.rejectionHandled((Promise<?>) this));
        }
        handled = true;
    }

    /** Null while pending. */
    @SuppressWarnings({"unchecked", "NullAway"}) // The state says what the content is.
    final @Nullable Settled<T> outcome() {
        return switch (state) {
            case FULFILLED -> Settled.fulfilled((T) content);
            case REJECTED -> Settled.rejected((Throwable) content);
            default -> null;
        };
    }

    private void reportIfUnhandled() {
        if (!handled && content instanceof Throwable reason) {
            engine.runner.rejectionReports.add(engine.binder.bindValues(() -> {
                reportedUnhandled = true;
                engine.errors.unhandledRejection(reason, (Promise<?>) this);
            }));
        }
    }

    @Override
    public String toString() {
        return switch (state) {
            case FULFILLED -> "Promise { " + (content instanceof Promise ? "<promise>" : content) + " }";
            case REJECTED -> "Promise { <rejected> " + content + " }";
            default -> "Promise { <pending> }";
        };
    }
}
