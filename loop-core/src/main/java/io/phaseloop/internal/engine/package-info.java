/** Builds a loop from its parts, lends it a thread, and runs its phases. */
@NullMarked
@LibraryCode
package io.phaseloop.internal.engine;

import io.phaseloop.spi.LibraryCode;
import org.jspecify.annotations.NullMarked;
