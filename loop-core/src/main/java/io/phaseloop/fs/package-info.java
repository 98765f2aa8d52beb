/** Files, read and written on the offload executor and completed in the poll phase. */
@NullMarked
@LibraryCode
package io.phaseloop.fs;

import io.phaseloop.spi.LibraryCode;
import org.jspecify.annotations.NullMarked;
