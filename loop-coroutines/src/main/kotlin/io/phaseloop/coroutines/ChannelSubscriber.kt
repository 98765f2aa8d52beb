package io.phaseloop.coroutines

import java.util.concurrent.Flow.Publisher
import java.util.concurrent.Flow.Subscriber
import java.util.concurrent.Flow.Subscription
import kotlinx.coroutines.CompletableDeferred
import kotlinx.coroutines.channels.Channel

/** Puts a publisher's signals in a channel, from which a flow takes them. Any thread. */
internal class ChannelSubscriber<T>(
    val channel: Channel<T>,
    private val onFull: () -> Throwable = { IllegalStateException("A publisher sent more than was requested.") },
) : Subscriber<T> {
    private val subscription = CompletableDeferred<Subscription>()

    @Volatile private var isOver = false

    /** Subscribes for as long as [use] runs. */
    suspend fun subscribedTo(
        publisher: Publisher<out T>,
        use: suspend (Subscription) -> Unit,
    ) {
        publisher.subscribe(this)
        // The core's publishers call onSubscribe at once, so this does not suspend.
        val active = subscription.await()
        try {
            use(active)
        } finally {
            if (!isOver) active.cancel()
        }
    }

    override fun onSubscribe(given: Subscription) {
        subscription.complete(given)
    }

    override fun onNext(item: T) {
        val sent = channel.trySend(item)
        if (sent.isFailure && !sent.isClosed) channel.close(onFull())
    }

    override fun onError(failure: Throwable) = end(failure)

    override fun onComplete() = end(null)

    private fun end(failure: Throwable?) {
        isOver = true
        channel.close(failure)
    }
}
