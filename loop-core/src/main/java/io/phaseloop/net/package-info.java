/** A TCP server and client with the events of Node's {@code net}, in Node's order. */
@NullMarked
@LibraryCode
package io.phaseloop.net;

import io.phaseloop.spi.LibraryCode;
import org.jspecify.annotations.NullMarked;
