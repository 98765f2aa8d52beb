/** A TCP server and client with the events of Node's {@code net}, in Node's order. */
@NullMarked
package io.phaseloop.net;

import org.jspecify.annotations.NullMarked;
