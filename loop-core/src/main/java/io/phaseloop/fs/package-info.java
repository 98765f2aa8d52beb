/** Files, read and written off the loop and completed in the poll phase. */
@NullMarked
@LibraryCode
package io.phaseloop.fs;

import io.phaseloop.spi.LibraryCode;
import org.jspecify.annotations.NullMarked;
