/** Small tools that know nothing of the loop. Not exported. */
@NullMarked
package io.phaseloop.internal;

import org.jspecify.annotations.NullMarked;
