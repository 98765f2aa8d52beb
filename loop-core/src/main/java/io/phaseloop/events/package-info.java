/** Node's {@code EventEmitter}, with typed events. */
@NullMarked
@LibraryCode
package io.phaseloop.events;

import io.phaseloop.spi.LibraryCode;
import org.jspecify.annotations.NullMarked;
