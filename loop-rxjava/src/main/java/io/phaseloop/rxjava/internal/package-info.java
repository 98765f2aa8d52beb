/** Services that the core loads. Not exported. */
@NullMarked
package io.phaseloop.rxjava.internal;

import org.jspecify.annotations.NullMarked;
