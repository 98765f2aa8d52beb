/** The machinery that sockets and file streams share. Not for applications. */
@NullMarked
@LibraryCode
package io.phaseloop.stream.internal;

import io.phaseloop.spi.LibraryCode;
import org.jspecify.annotations.NullMarked;
