/** Replays the oracle's programs through the public API, so that the traces can be compared with Node's. */
@NullMarked
package io.phaseloop.conformance;

import org.jspecify.annotations.NullMarked;
