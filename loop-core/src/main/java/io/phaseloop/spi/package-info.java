/** What every adapter needs, written once. Applications do not use this package. */
@NullMarked
package io.phaseloop.spi;

import org.jspecify.annotations.NullMarked;
