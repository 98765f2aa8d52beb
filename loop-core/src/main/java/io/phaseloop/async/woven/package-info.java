/** What the weaver's output calls. It is exported for that alone: do not use it in source code. */
@NullMarked
@LibraryCode
package io.phaseloop.async.woven;

import io.phaseloop.spi.LibraryCode;
import org.jspecify.annotations.NullMarked;
