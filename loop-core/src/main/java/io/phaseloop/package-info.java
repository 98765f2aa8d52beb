/** The loop, its schedulers, clocks and promises. Start at {@link io.phaseloop.PhaseLoop}. */
@NullMarked
@LibraryCode
package io.phaseloop;

import io.phaseloop.spi.LibraryCode;
import org.jspecify.annotations.NullMarked;
