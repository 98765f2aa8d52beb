/** The other phases, how the poll phase waits, and what keeps the loop turning. */
@NullMarked
@LibraryCode
package io.phaseloop.internal.phase;

import io.phaseloop.spi.LibraryCode;
import org.jspecify.annotations.NullMarked;
