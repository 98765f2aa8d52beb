/** Loops in a Spring Boot application. The properties begin with {@code phaseloop}. */
@NullMarked
package io.phaseloop.spring;

import org.jspecify.annotations.NullMarked;
