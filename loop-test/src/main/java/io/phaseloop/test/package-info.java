/**
 * Tests on virtual time. Start at {@link io.phaseloop.test.PhaseLoopTest} for JUnit, and at
 * {@link io.phaseloop.test.RaceExplorer} to learn whether an order is guaranteed or lucky.
 */
@NullMarked
@LibraryCode
package io.phaseloop.test;

import io.phaseloop.spi.LibraryCode;
import org.jspecify.annotations.NullMarked;
