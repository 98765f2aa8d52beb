/** What every callback goes through: the drain, its context, its listeners and its failure. */
@NullMarked
@LibraryCode
package io.phaseloop.internal.run;

import io.phaseloop.spi.LibraryCode;
import org.jspecify.annotations.NullMarked;
