/**
 * The seam for extensions: adapters, I/O resources and test tools. Start at {@link io.phaseloop.spi.LoopPort}.
 *
 * <p><b>Unstable.</b> Applications do not need this package, and it may change in any release.
 */
@NullMarked
@LibraryCode
package io.phaseloop.spi;

import org.jspecify.annotations.NullMarked;
