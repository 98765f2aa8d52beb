/** Files, read and written on the offload executor and completed in the poll phase. */
@NullMarked
package io.phaseloop.fs;

import org.jspecify.annotations.NullMarked;
