/**
 * Micrometer on a loop: {@link io.phaseloop.micrometer.MicrometerContext} for the MDC and observations, and
 * {@link io.phaseloop.micrometer.LoopMeters} for meters.
 */
@LibraryCode
@NullMarked
package io.phaseloop.micrometer;

import io.phaseloop.spi.LibraryCode;
import org.jspecify.annotations.NullMarked;
