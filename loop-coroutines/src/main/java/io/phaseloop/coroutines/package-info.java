/** Kotlin coroutines on a loop. */
@LibraryCode
package io.phaseloop.coroutines;

import io.phaseloop.spi.LibraryCode;
