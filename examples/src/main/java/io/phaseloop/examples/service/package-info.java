/** A small HTTP service on a loop. Start at {@link io.phaseloop.examples.service.BatchingService}. */
package io.phaseloop.examples.service;
