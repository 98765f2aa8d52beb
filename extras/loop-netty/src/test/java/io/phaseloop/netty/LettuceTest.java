package io.phaseloop.netty;

import static org.assertj.core.api.Assertions.assertThat;

import io.lettuce.core.RedisClient;
import io.lettuce.core.RedisURI;
import io.lettuce.core.api.StatefulRedisConnection;
import io.lettuce.core.resource.ClientResources;
import io.lettuce.core.resource.EventLoopGroupProvider;
import io.netty.channel.EventLoopGroup;
import io.netty.util.concurrent.EventExecutorGroup;
import io.netty.util.concurrent.Future;
import io.netty.util.concurrent.ImmediateEventExecutor;
import io.phaseloop.PhaseLoop;
import io.phaseloop.Promise;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import org.junit.jupiter.api.extension.ExtendWith;

/** Needs a Redis server on a loopback port, which {@code .ci/run} starts. */
@EnabledIfEnvironmentVariable(named = "PHASELOOP_REDIS_PORT", matches = "\\d+")
@ExtendWith(NoLeaks.class)
class LettuceTest {
    @Test
    void repliesArriveInThePollPhaseAndShuttingTheClientDownLeavesTheLoop() throws Exception {
        List<String> log = new CopyOnWriteArrayList<>();
        String key = UUID.randomUUID().toString();
        try (PhaseLoop loop = Loopback.startLoop()) {
            ClientResources resources = ClientResources.builder()
                    .eventLoopGroupProvider(new OnLoops(NettyLoop.group(loop)))
                    .build();
            RedisURI address = RedisURI.create("127.0.0.1", Integer.parseInt(System.getenv("PHASELOOP_REDIS_PORT")));
            try (RedisClient client = RedisClient.create(resources, address);
                    StatefulRedisConnection<String, String> connection = client.connect()) {
                var redis = connection.async();
                String value = loop.submit(() -> Promise.from(
                                        redis.set(key, "value").thenRun(() -> log.add("reply in " + loop.phase())))
                                .thenCompose(set -> Promise.from(redis.getdel(key))))
                        .get();
                assertThat(value).isEqualTo("value");
            } finally {
                resources.shutdown().get();
            }
            assertThat(log).containsExactly("reply in POLL");
            assertThat(loop.isShutdown()).isFalse();
        }
    }

    private record OnLoops(LoopGroup group) implements EventLoopGroupProvider {
        @Override
        @SuppressWarnings("unchecked")
        public <T extends EventLoopGroup> T allocate(Class<T> type) {
            return (T) group;
        }

        @Override
        public int threadPoolSize() {
            return 1;
        }

        @Override
        public Future<Boolean> release(EventExecutorGroup released, long quietPeriod, long timeout, TimeUnit unit) {
            return shutdown(quietPeriod, timeout, unit);
        }

        @Override
        public Future<Boolean> shutdown(long quietPeriod, long timeout, TimeUnit unit) {
            var unused = group.shutdownGracefully(quietPeriod, timeout, unit);
            return ImmediateEventExecutor.INSTANCE.newSucceededFuture(true);
        }
    }
}
