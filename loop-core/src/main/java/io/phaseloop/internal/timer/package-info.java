/** The timers phase. */
@NullMarked
@LibraryCode
package io.phaseloop.internal.timer;

import io.phaseloop.spi.LibraryCode;
import org.jspecify.annotations.NullMarked;
