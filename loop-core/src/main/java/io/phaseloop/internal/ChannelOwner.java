package io.phaseloop.internal;

import java.util.function.IntConsumer;

/**
 * The callback of a watched channel that is never closed behind its watch's back. The poll phase need not look out for
 * that, so an idle socket costs it nothing.
 */
@FunctionalInterface
public interface ChannelOwner extends IntConsumer {}
