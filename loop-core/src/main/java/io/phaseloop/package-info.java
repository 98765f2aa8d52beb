/** The loop, its schedulers, clocks and promises. Start at {@link io.phaseloop.PhaseLoop}. */
@NullMarked
package io.phaseloop;

import org.jspecify.annotations.NullMarked;
