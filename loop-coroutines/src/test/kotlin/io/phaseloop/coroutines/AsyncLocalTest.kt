package io.phaseloop.coroutines

import io.phaseloop.AsyncLocal
import io.phaseloop.Promise
import kotlinx.coroutines.CoroutineStart
import kotlinx.coroutines.Dispatchers
import kotlinx.coroutines.async
import kotlinx.coroutines.delay
import kotlinx.coroutines.flow.MutableSharedFlow
import kotlinx.coroutines.flow.take
import kotlinx.coroutines.launch
import kotlinx.coroutines.withContext
import org.assertj.core.api.Assertions.assertThat
import org.junit.jupiter.api.Test

class AsyncLocalTest {
    private val log = mutableListOf<String?>()
    private val request = AsyncLocal<String>()

    @Test
    fun twoRequestsThatShareOneSourceEachKeepTheirOwnValue() {
        runVirtual { loop ->
            val source = MutableSharedFlow<Int>(extraBufferCapacity = 2)
            val shared = Promise.withResolvers<Unit>()
            for (name in listOf("a", "b")) {
                request.run(name) {
                    promise {
                        source.emitOn(loop.dispatchers.check).take(2).collect { log += "$it ${request.get()}" }
                        shared.promise().await()
                        log += "promise ${request.get()}"
                    }
                }
            }
            request.run("source") {
                loop.setTimeout({ source.tryEmit(1) }, 1)
                loop.setTimeout({ source.tryEmit(2) }, 2)
                loop.setTimeout({ shared.resolve(Unit) }, 3)
            }
        }
        assertThat(log).containsExactly("1 a", "1 b", "2 a", "2 b", "promise a", "promise b")
    }

    @Test
    fun coroutineWithoutTheElementSeesNoValuesAfterAnyResumption() {
        runVirtual { loop ->
            val waits =
                listOf<suspend () -> Unit>(
                    { delay(1) },
                    { loop.awaitCheck() },
                    { Promise.resolve(1).await() },
                    { loop.sleep(1).await() },
                )
            request.run("caller") {
                launch { log += request.get() }
                for (wait in waits) launch(start = CoroutineStart.UNDISPATCHED) { wait().also { log += request.get() } }
            }
        }
        assertThat(log).hasSize(5).containsOnlyNulls()
    }

    @Test
    fun elementsCombineAndFollowTheCoroutineToThreadsAndCallbacks() {
        val user = AsyncLocal<String>()
        runVirtual { loop ->
            withContext(request.asContextElement("r") + user.asContextElement("u")) {
                log += withContext(Dispatchers.Default) { request.get() + user.get() }
                log += async(user.asContextElement(null)) { request.get() + user.get() }.await()
                loop.setImmediate { log += "callback " + request.get() }
                loop.awaitCheck()
            }
            log += request.get()
        }
        assertThat(log).containsExactly("ru", "rnull", "callback r", null)
    }

    @Test
    fun asyncFunctionTakesItsCallersValuesOverThoseOfItsScope() {
        runVirtual {
            withContext(request.asContextElement("scope")) {
                for (value in listOf("caller", null)) {
                    log += request.call(value) { promise { delay(1).run { request.get() } } }.await()
                }
                log +=
                    promise { withContext(request.asContextElement("inner")) { delay(1).run { request.get() } } }
                        .await()
                log += request.get()
            }
        }
        assertThat(log).containsExactly("caller", null, "inner", "scope")
    }
}
