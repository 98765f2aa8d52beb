/** What sockets and file streams share: their events, pausing, and their data as a {@code Flow.Publisher}. */
@NullMarked
@LibraryCode
package io.phaseloop.stream;

import io.phaseloop.spi.LibraryCode;
import org.jspecify.annotations.NullMarked;
