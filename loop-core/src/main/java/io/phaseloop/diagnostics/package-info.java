/** Records what a loop did, and shows it as a table or a page. Start at {@link io.phaseloop.diagnostics.TraceRecorder}. */
@NullMarked
package io.phaseloop.diagnostics;

import org.jspecify.annotations.NullMarked;
