/** JMH benchmarks of Phaseloop and its peers. {@link io.phaseloop.benchmarks.Compare} runs them side by side. */
@NullMarked
package io.phaseloop.benchmarks;

import org.jspecify.annotations.NullMarked;
