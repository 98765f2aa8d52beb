/** An emitter's events as a publisher, for authors of adapters. Unstable, like all of {@code spi}. */
@NullMarked
@LibraryCode
package io.phaseloop.spi.events;

import io.phaseloop.spi.LibraryCode;
import org.jspecify.annotations.NullMarked;
