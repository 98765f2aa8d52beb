package io.phaseloop.coroutines

import io.phaseloop.stream.ByteStream
import kotlinx.coroutines.channels.Channel
import kotlinx.coroutines.flow.Flow
import kotlinx.coroutines.flow.flow

/**
 * The data of a socket or a file stream, for one collector, which gets it on its own dispatcher. Any thread.
 *
 * From this call on the stream is paused whenever the collector is not waiting for a chunk. Cancelling the collector
 * destroys the stream. The flow fails if the stream does, or if it or the loop is closed before the end of the data.
 */
public fun ByteStream.asFlow(): Flow<ByteArray> {
    val publisher = publisher()
    return flow {
        // One chunk is asked for at a time, so this never holds more.
        val subscriber = ChannelSubscriber<ByteArray>(Channel(Channel.UNLIMITED))
        subscriber.subscribedTo(publisher) { subscription ->
            subscription.request(1)
            for (chunk in subscriber.channel) {
                emit(chunk)
                subscription.request(1)
            }
        }
    }
}
