/** Records what a loop did, and shows it as a table or a page. Start at {@link io.phaseloop.diagnostics.TraceRecorder}. */
@NullMarked
@LibraryCode
package io.phaseloop.diagnostics;

import io.phaseloop.spi.LibraryCode;
import org.jspecify.annotations.NullMarked;
