/** Node's {@code EventEmitter}, with typed events. */
@NullMarked
package io.phaseloop.events;

import org.jspecify.annotations.NullMarked;
