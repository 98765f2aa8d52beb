/** The configuration that Spring Boot and the test kit find for themselves. */
@NullMarked
package io.phaseloop.spring.internal;

import org.jspecify.annotations.NullMarked;
