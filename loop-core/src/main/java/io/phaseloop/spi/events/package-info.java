/** An emitter's events as a publisher, for authors of adapters. Unstable, like all of {@code spi}. */
@NullMarked
package io.phaseloop.spi.events;

import org.jspecify.annotations.NullMarked;
