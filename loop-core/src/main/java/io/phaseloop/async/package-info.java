/** The types that {@link io.phaseloop.Async} works with: async bodies, and the sources that a for-await loop reads. */
@NullMarked
package io.phaseloop.async;

import org.jspecify.annotations.NullMarked;
