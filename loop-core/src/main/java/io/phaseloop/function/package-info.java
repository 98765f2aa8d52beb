/** Functional interfaces that may throw checked exceptions. */
@NullMarked
@LibraryCode
package io.phaseloop.function;

import io.phaseloop.spi.LibraryCode;
import org.jspecify.annotations.NullMarked;
