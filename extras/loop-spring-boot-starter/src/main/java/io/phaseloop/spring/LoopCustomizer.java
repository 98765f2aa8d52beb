package io.phaseloop.spring;

import io.phaseloop.LoopBuilder;

/** A bean that sets options of the application's loops, after the properties have been applied. */
@FunctionalInterface
public interface LoopCustomizer {
    /** Sets the options. */
    void customize(LoopBuilder builder);
}
