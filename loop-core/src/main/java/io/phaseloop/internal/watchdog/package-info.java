/** The thread that looks in on running loops. */
@NullMarked
@LibraryCode
package io.phaseloop.internal.watchdog;

import io.phaseloop.spi.LibraryCode;
import org.jspecify.annotations.NullMarked;
