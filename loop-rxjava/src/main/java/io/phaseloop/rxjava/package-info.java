/** RxJava on a loop. Start at {@link io.phaseloop.rxjava.RxLoop}. */
@NullMarked
@LibraryCode
package io.phaseloop.rxjava;

import io.phaseloop.spi.LibraryCode;
import org.jspecify.annotations.NullMarked;
