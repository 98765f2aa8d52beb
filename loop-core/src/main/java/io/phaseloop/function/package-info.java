/** Functional interfaces that may throw checked exceptions. */
@NullMarked
package io.phaseloop.function;

import org.jspecify.annotations.NullMarked;
