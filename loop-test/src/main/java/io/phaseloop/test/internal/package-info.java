/** The kit's hooks into Reactor, RxJava and coroutines. Each library is optional, so its class loads only with it. */
@LibraryCode
@NullMarked
package io.phaseloop.test.internal;

import io.phaseloop.spi.LibraryCode;
import org.jspecify.annotations.NullMarked;
