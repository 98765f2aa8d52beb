package io.phaseloop.spring.internal;

import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.boot.web.server.context.WebServerApplicationContext;
import org.springframework.context.SmartLifecycle;
import org.springframework.http.HttpStatus;
import org.springframework.http.server.reactive.HttpHandler;
import reactor.core.publisher.Mono;

/**
 * Ends the flow of requests just before the web server's graceful shutdown. That leaves busy connections open, whose new
 * requests would occupy a closing loop until its cut. It also closes those that it saw idle, even if a request has begun
 * on one since.
 *
 * <p>It is a post-processor because a management server, which must go on answering, would inherit a filter.
 */
final class LastRequests implements BeanPostProcessor, SmartLifecycle {
    private volatile boolean stopped;

    @Override
    public Object postProcessAfterInitialization(Object bean, String name) {
        return bean instanceof HttpHandler application ? untilStopped(application) : bean;
    }

    private HttpHandler untilStopped(HttpHandler application) {
        return (request, response) -> {
            response.beforeCommit(() -> {
                if (stopped) {
                    response.getHeaders().setConnection("close");
                }
                return Mono.empty();
            });
            if (stopped) {
                response.setStatusCode(HttpStatus.SERVICE_UNAVAILABLE);
                return response.setComplete();
            }
            return application.handle(request, response);
        };
    }

    @Override
    public int getPhase() {
        return WebServerApplicationContext.GRACEFUL_SHUTDOWN_PHASE + 1;
    }

    @Override
    public void start() {
        stopped = false;
    }

    @Override
    public void stop() {
        stopped = true;
    }

    @Override
    public boolean isRunning() {
        return !stopped;
    }
}
