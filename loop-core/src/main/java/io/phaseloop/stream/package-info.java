/** What sockets and file streams share: their events, pausing, and their data as a {@code Flow.Publisher}. */
@NullMarked
package io.phaseloop.stream;

import org.jspecify.annotations.NullMarked;
