package io.phaseloop.coroutines

import io.phaseloop.events.Event
import io.phaseloop.events.EventEmitter
import io.phaseloop.spi.events.EventPublisher
import io.phaseloop.stream.ByteStream
import java.util.concurrent.Flow.Publisher
import java.util.concurrent.Flow.Subscriber
import java.util.concurrent.Flow.Subscription
import kotlinx.coroutines.channels.Channel
import kotlinx.coroutines.flow.Flow
import kotlinx.coroutines.flow.flow

/**
 * The events that are emitted during each collection, which gets them on its own dispatcher. Any thread; off the loop,
 * listening starts in the poll phase.
 *
 * An emitter cannot be suspended, so up to [capacity] events wait for a busy collector, and [overflow] decides about
 * the next. Behind the waiting events, the flow completes at the event [until] or at a stream's `CLOSE`, and fails at
 * [Event.ERROR]. Closing the loop fails it, and a loop that runs dry completes it.
 */
public fun <T : Any> EventEmitter.events(
    event: Event<T>,
    capacity: Int,
    overflow: EventOverflow,
    until: Event<*>? = null,
): Flow<T> = EventPublisher.events(this, event, overflow.beyond(capacity)).pulledUntil(until)

/** Like [events], but counts the event from 0, so it also serves one that has no value. */
public fun EventEmitter.occurrences(
    event: Event<*>,
    capacity: Int,
    overflow: EventOverflow,
    until: Event<*>? = null,
): Flow<Long> = EventPublisher.occurrences(this, event, overflow.beyond(capacity)).pulledUntil(until)

private fun EventOverflow.beyond(capacity: Int) = EventPublisher.Buffering(capacity, policy, ::IllegalStateException)

private fun <T : Any> EventPublisher<T>.pulledUntil(ending: Event<*>?) = (ending?.let(::until) ?: this).pulled()

/** What happens to an event that finds the buffer of [events] full. `BufferOverflow` has no way to fail. */
public enum class EventOverflow(internal val policy: EventPublisher.Overflow) {
    /** The flow fails with an [IllegalStateException], behind the waiting events. */
    ERROR(EventPublisher.Overflow.ERROR),

    /** The oldest waiting event makes room. */
    DROP_OLDEST(EventPublisher.Overflow.DROP_OLDEST),

    /** The new event is dropped. */
    DROP_LATEST(EventPublisher.Overflow.DROP_LATEST),
}

/**
 * The data of a socket or a file stream, for one collector, which gets it on its own dispatcher. Any thread.
 *
 * From this call on the stream is paused whenever the collector is not waiting for a chunk. Cancelling the collector
 * destroys the stream. The flow fails if the stream does, or if it or the loop is closed before the end of the data.
 */
public fun ByteStream.asFlow(): Flow<ByteArray> = publisher().pulled()

/**
 * Asks for one element each time the collector is ready. For the core's publishers, which call `onSubscribe` at once.
 */
private fun <T : Any> Publisher<T>.pulled(): Flow<T> = flow {
    val puller = Puller<T>()
    subscribe(puller)
    try {
        puller.subscription.request(1)
        for (element in puller.arrived) {
            emit(element)
            puller.subscription.request(1)
        }
    } finally {
        if (!puller.isOver) puller.subscription.cancel()
    }
}

private class Puller<T : Any> : Subscriber<T> {
    val arrived = Channel<T>(1)
    lateinit var subscription: Subscription

    @Volatile var isOver = false

    override fun onSubscribe(given: Subscription) {
        subscription = given
    }

    override fun onNext(element: T) = arrived.trySend(element).getOrThrow()

    override fun onError(failure: Throwable) = end(failure)

    override fun onComplete() = end(null)

    private fun end(failure: Throwable?) {
        isOver = true
        arrived.close(failure)
    }
}
