package io.phaseloop.coroutines

import io.phaseloop.AsyncLocal
import io.phaseloop.AsyncLocal.Snapshot
import kotlin.coroutines.CoroutineContext
import kotlin.coroutines.EmptyCoroutineContext
import kotlinx.coroutines.ThreadContextElement

/**
 * Gives this variable the [value], by default the one that it has here, in a coroutine and its children: in every phase
 * and on every thread. Other variables keep theirs. Any thread.
 */
public fun <T : Any> AsyncLocal<T>.asContextElement(value: T? = get()): CoroutineContext.Element = OneValue(this, value)

/** Gives a coroutine and its children exactly these values, in every phase and on every thread. Any thread. */
public fun Snapshot.asContextElement(): CoroutineContext.Element = AllValues(this)

/** The thread's values as an addition to [inherited]. Where there are none at all, it adds nothing to a resumption. */
internal fun callersValues(inherited: CoroutineContext): CoroutineContext {
    val values = AsyncLocal.snapshot()
    val isNeeded = values !== Snapshot.EMPTY || inherited.fold(false) { found, element -> found || element is Values }
    return if (isNeeded) AllValues(values) else EmptyCoroutineContext
}

/** A context applies its elements in the order in which they were added, so the latest wins. */
private abstract class Values : ThreadContextElement<Snapshot> {
    final override fun restoreThreadContext(
        context: CoroutineContext,
        oldState: Snapshot,
    ) {
        oldState.enter()
    }
}

private class AllValues(private val values: Snapshot) : Values() {
    override val key
        get() = Key

    override fun updateThreadContext(context: CoroutineContext): Snapshot = values.enter()

    companion object Key : CoroutineContext.Key<AllValues>
}

private class OneValue<T : Any>(
    private val variable: AsyncLocal<T>,
    private val value: T?,
) : Values() {
    override val key: CoroutineContext.Key<*> = Key(variable)

    override fun updateThreadContext(context: CoroutineContext): Snapshot =
        AsyncLocal.snapshot().with(variable, value).enter()

    private data class Key(val variable: AsyncLocal<*>) : CoroutineContext.Key<OneValue<*>>
}
