package io.phaseloop.spi;

import io.phaseloop.ChannelWatch;
import java.nio.channels.SelectionKey;

/**
 * Another I/O library's channel in a loop's selector, from {@link IoPort#host}.
 *
 * @param watch the means to unref it and to stop watching
 * @param key its key, whose operations the library may read and set. The attachment and the selector are the loop's
 */
public record HostedChannel(ChannelWatch watch, SelectionKey key) {}
