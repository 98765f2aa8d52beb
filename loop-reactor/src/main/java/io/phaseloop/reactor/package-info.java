/** Project Reactor on a loop. Start at {@link io.phaseloop.reactor.ReactorLoop}. */
@NullMarked
package io.phaseloop.reactor;

import org.jspecify.annotations.NullMarked;
