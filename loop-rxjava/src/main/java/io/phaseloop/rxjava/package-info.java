/** RxJava on a loop. Start at {@link io.phaseloop.rxjava.RxLoop}. */
@NullMarked
package io.phaseloop.rxjava;

import org.jspecify.annotations.NullMarked;
