package io.phaseloop.spring.internal;

import io.netty.channel.EventLoopGroup;
import io.phaseloop.netty.LoopGroup;
import io.phaseloop.netty.NettyLoop;
import io.phaseloop.spring.PhaseLoops;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBooleanProperty;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.http.client.ReactorResourceFactory;
import reactor.netty.resources.LoopResources;

/** Gives the loops to Reactor Netty, through the one bean from which Spring's server and clients take their threads. */
@Configuration(proxyBeanMethods = false)
@ConditionalOnBooleanProperty("phaseloop.webflux.enabled")
final class WebFluxOnLoops {
    @Bean
    ReactorResourceFactory phaseLoopResourceFactory(PhaseLoops loops) {
        ReactorResourceFactory factory = new ReactorResourceFactory();
        factory.setUseGlobalResources(false);
        // These loops run until they are closed, and an idle connection is no leak of a test's.
        factory.setLoopResources(new Resources(NettyLoop.group(loops.all()).unref()));
        return factory;
    }

    @Bean
    static LastRequests phaseLoopLastRequests() {
        return new LastRequests();
    }

    private static final class Resources implements LoopResources {
        private final EventLoopGroup inTurn;
        private final EventLoopGroup callersOwn;

        Resources(LoopGroup group) {
            this.inTurn = group;
            this.callersOwn = LoopResources.colocate(group);
        }

        @Override
        public EventLoopGroup onServer(boolean useNative) {
            return inTurn;
        }

        @Override
        public EventLoopGroup onClient(boolean useNative) {
            return callersOwn;
        }
    }
}
