/** What every adapter needs, written once. Applications do not use this package. */
@NullMarked
@LibraryCode
package io.phaseloop.spi;

import org.jspecify.annotations.NullMarked;
