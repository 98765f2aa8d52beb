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

    final Realm realm;

    private byte state;
    private boolean handled;
    private boolean reportedUnhandled;

    /** The value or the reason. While pending, the newest waiting reaction, which links to the older ones. */
    private @Nullable Object content;

    PromiseState(Realm realm) {
        this.realm = realm;
    }

    final void settle(byte outcome, @Nullable Object result) {
        Reaction<?> newest = (Reaction<?>) content;
        state = outcome;
        content = result;
        if (newest != null) {
            Reaction.queueOldestFirst(newest, outcome, result);
        } else if (outcome == REJECTED) {
            realm.checkAfterDrain((Promise<?>) this);
        }
    }

    /** Follows another promise: one microtask to subscribe, and one to take its outcome. */
    final void adopt(Promise<?> other) {
        if (other == this) {
            settle(REJECTED, new IllegalArgumentException("A promise cannot be resolved with itself."));
        } else if (other.realm != realm) {
            settle(REJECTED, foreign(other, realm));
        } else {
            realm.microtasks.add(realm.binder.bind("adopt", () -> other.subscribe(Reaction.forwardingTo(this))));
        }
    }

    static IllegalArgumentException foreign(Promise<?> promise, Realm waiter) {
        return new IllegalArgumentException("A promise of " + promise.realm.loop + " cannot be awaited on "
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

    final boolean hasReactions() {
        return state == PENDING && content != null;
    }

    /** The value or the reason of a settled promise. */
    final @Nullable Object content() {
        return content;
    }

    /** The outcome, which now counts as handled, as after a subscription. Null, with no effect, while pending. */
    final @Nullable Settled<T> claimOutcome() {
        if (state != PENDING) {
            markHandled();
        }
        return outcome();
    }

    /** The reaction that is waiting, if there is exactly one. */
    final @Nullable Reaction<?> onlyReaction() {
        return state == PENDING && content instanceof Reaction<?> newest && newest.isOldest() ? newest : null;
    }

    private void markHandled() {
        if (reportedUnhandled && !handled) {
            realm.reportLateCatch((Promise<?>) this);
        }
        handled = true;
    }

    /** Null while pending. */
    final @Nullable Settled<T> outcome() {
        return outcome(state, content);
    }

    @SuppressWarnings({"unchecked", "NullAway"}) // The state says what the content is.
    static <T extends @Nullable Object> @Nullable Settled<T> outcome(byte state, @Nullable Object content) {
        return switch (state) {
            case FULFILLED -> Settled.fulfilled((T) content);
            case REJECTED -> Settled.rejected((Throwable) content);
            default -> null;
        };
    }

    /** The reason, if the promise is rejected and has never had a handler. */
    final @Nullable Throwable unhandledReason() {
        return !handled && state == REJECTED ? (Throwable) content : null;
    }

    final void markReportedUnhandled() {
        reportedUnhandled = true;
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
