/** The loop's border with other threads: which thread is the loop's, what is admitted, and how it gets in. */
@NullMarked
@LibraryCode
package io.phaseloop.internal.thread;

import io.phaseloop.spi.LibraryCode;
import org.jspecify.annotations.NullMarked;
