/**
 * The weaver. {@link io.phaseloop.weaver.Weaver} is one function from a class file to a class file, which the annotation
 * processor and the agent both call.
 */
@NullMarked
package io.phaseloop.weaver;

import org.jspecify.annotations.NullMarked;
