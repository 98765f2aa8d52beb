/** Services that the core loads. Not exported. */
@NullMarked
package io.phaseloop.reactor.internal;

import org.jspecify.annotations.NullMarked;
