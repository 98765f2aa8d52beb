/** The two stages of closing, and the end of a loop. */
@NullMarked
@LibraryCode
package io.phaseloop.internal.closing;

import io.phaseloop.spi.LibraryCode;
import org.jspecify.annotations.NullMarked;
