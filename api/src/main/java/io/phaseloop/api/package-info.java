/** Lists the public API of the published modules from their class files, so that a change shows in review. */
@NullMarked
package io.phaseloop.api;

import org.jspecify.annotations.NullMarked;
