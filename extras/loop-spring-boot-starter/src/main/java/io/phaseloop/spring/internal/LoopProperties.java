package io.phaseloop.spring.internal;

import io.phaseloop.LoopBuilder;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.PropertyMapper;
import org.springframework.boot.context.properties.bind.DefaultValue;

/** Described for users in {@code spring-configuration-metadata.json}. What is not set keeps the builder's default. */
@ConfigurationProperties("phaseloop")
record LoopProperties(
        @DefaultValue("phaseloop") String name,
        @DefaultValue("1") int count,
        @Nullable Duration closeGracePeriod,
        @Nullable Duration stallThreshold,
        @Nullable Duration spinBeforeParking,
        @Nullable Integer inboxLimit) {
    LoopProperties {
        if (count < 1) {
            throw new IllegalArgumentException("phaseloop.count is " + count + ". Set it to at least 1.");
        }
    }

    void applyTo(LoopBuilder builder) {
        PropertyMapper ifSet = PropertyMapper.get();
        builder.name(name);
        ifSet.from(closeGracePeriod).to(builder::closeGracePeriod);
        ifSet.from(stallThreshold).to(builder::stallThreshold);
        ifSet.from(spinBeforeParking).to(builder::spinBeforeParking);
        ifSet.from(inboxLimit).to(builder::inboxLimit);
    }
}
