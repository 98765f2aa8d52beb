/** The kit's hooks into Reactor, RxJava and coroutines. Each library is optional, so its class loads only with it. */
@NullMarked
package io.phaseloop.test.internal;

import org.jspecify.annotations.NullMarked;
