package io.phaseloop;

/** A callback that waits for the check phase. Only {@link #cancel()} may be called off the loop's thread. */
public sealed interface ImmediateHandle extends Handle permits Immediates.Immediate {
    @Override
    ImmediateHandle ref();

    @Override
    ImmediateHandle unref();
}
