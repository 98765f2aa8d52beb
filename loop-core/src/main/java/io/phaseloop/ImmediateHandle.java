package io.phaseloop;

/** A callback that waits for the check phase. Only {@link #cancel()} may be called off the loop's thread. */
public non-sealed interface ImmediateHandle extends Handle {
    @Override
    ImmediateHandle ref();

    @Override
    ImmediateHandle unref();
}
