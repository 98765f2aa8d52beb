/** Netty on a loop. Start at {@link io.phaseloop.netty.NettyLoop}. */
@LibraryCode
@NullMarked
package io.phaseloop.netty;

import io.phaseloop.spi.LibraryCode;
import org.jspecify.annotations.NullMarked;
