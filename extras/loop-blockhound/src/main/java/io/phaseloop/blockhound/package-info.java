/** BlockHound on a loop. {@code BlockHound.install()} finds the integration by itself. */
@NullMarked
package io.phaseloop.blockhound;

import org.jspecify.annotations.NullMarked;
