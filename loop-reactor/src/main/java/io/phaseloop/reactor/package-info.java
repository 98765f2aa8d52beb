/** Project Reactor on a loop. Start at {@link io.phaseloop.reactor.ReactorLoop}. */
@NullMarked
@LibraryCode
package io.phaseloop.reactor;

import io.phaseloop.spi.LibraryCode;
import org.jspecify.annotations.NullMarked;
