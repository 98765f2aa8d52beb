import org.jspecify.annotations.NullMarked;

/** Loops as beans of a Spring Boot application. */
@NullMarked
open module io.phaseloop.spring {
    requires transitive io.phaseloop;
    requires transitive io.phaseloop.reactor;
    requires io.phaseloop.micrometer;
    requires io.phaseloop.netty;
    requires org.apache.commons.logging;
    requires spring.beans;
    requires spring.boot;
    requires spring.boot.autoconfigure;
    requires spring.context;
    requires spring.core;
    requires static com.fasterxml.jackson.annotation;
    requires static io.phaseloop.test;
    requires static micrometer.core;
    requires static org.junit.jupiter.api;
    requires static reactor.netty.core;
    requires static spring.boot.health;
    requires static spring.boot.web.server;
    requires static spring.test;
    requires static spring.web;

    exports io.phaseloop.spring;
}
