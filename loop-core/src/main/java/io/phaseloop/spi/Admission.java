package io.phaseloop.spi;

/** When work from another thread is refused. Nothing is admitted after the loop has ended or been aborted. */
public enum Admission {
    /** New work, such as {@code submit}: refused once the loop is shut down, or while its inbox is full. */
    CALL,
    /** A scheduler's task: refused as {@link #UNLIMITED} is, and while the inbox is full. */
    LIMITED,
    /**
     * A scheduler's task whose submitter could not cope with a full inbox. A loop that is shut down refuses it, except
     * while it is finishing a call or a delay, of which the task may be the continuation, or if the task comes from
     * offloaded work that it awaits.
     */
    UNLIMITED,
    /** Cancellations, resumptions and completions: never refused. */
    ALWAYS
}
