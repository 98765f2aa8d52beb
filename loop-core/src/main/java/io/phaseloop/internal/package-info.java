/** Small tools that know nothing of the loop. Not exported. */
@NullMarked
@LibraryCode
package io.phaseloop.internal;

import io.phaseloop.spi.LibraryCode;
import org.jspecify.annotations.NullMarked;
