/** The types that {@link io.phaseloop.Async} works with: async bodies, and the sources that a for-await loop reads. */
@NullMarked
@LibraryCode
package io.phaseloop.async;

import io.phaseloop.spi.LibraryCode;
import org.jspecify.annotations.NullMarked;
