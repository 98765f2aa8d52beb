/** Outcomes that cross threads: calls, futures, stages and offloaded work. */
@NullMarked
@LibraryCode
package io.phaseloop.internal.bridge;

import io.phaseloop.spi.LibraryCode;
import org.jspecify.annotations.NullMarked;
