package io.phaseloop.async.woven;

/** Unwinds the body of a generator that has been closed. The weaver keeps it from every catch block. */
public final class ReturnSignal extends Throwable {
    private static final long serialVersionUID = 1;

    /** The only one. It has no stack and takes no suppressed failures. */
    @SuppressWarnings("StaticAssignmentOfThrowable")
    public static final ReturnSignal INSTANCE = new ReturnSignal();

    private ReturnSignal() {
        super("The generator was closed.", null, false, false);
    }

    /** Begins a {@code catch (Throwable)}: returns what was caught, unless it is the signal. */
    public static Throwable passOn(Throwable caught) throws ReturnSignal {
        if (caught instanceof ReturnSignal signal) {
            throw signal;
        }
        return caught;
    }

    /** Cleaning up has failed. That replaces a return, and is suppressed by an earlier failure. */
    public static void suppress(Throwable leaving, Throwable cleanupFailure) throws Throwable {
        if (leaving instanceof ReturnSignal) {
            throw cleanupFailure;
        }
        leaving.addSuppressed(cleanupFailure);
    }
}
