/** What sockets and file streams share: reading with pauses, writing with backpressure, and ways to join the two. */
@NullMarked
@LibraryCode
package io.phaseloop.stream;

import io.phaseloop.spi.LibraryCode;
import org.jspecify.annotations.NullMarked;
