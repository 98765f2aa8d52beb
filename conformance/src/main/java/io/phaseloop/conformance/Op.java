package io.phaseloop.conformance;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Duration;
import java.util.List;

/** One operation of a program. {@code oracle/interpret.js} defines the fields; one that is absent reads as empty. */
public record Op(JsonNode json) {
    private static final double NANOS_PER_MILLI = 1e6;

    static List<Op> listOf(JsonNode array) {
        return array.valueStream().map(Op::new).toList();
    }

    public String kind() {
        return text("op");
    }

    public String id() {
        return text("id");
    }

    public String text(String field) {
        return json.path(field).asText();
    }

    public boolean has(String field) {
        return json.hasNonNull(field);
    }

    /** The {@code ms} field, which may be negative or have a fraction. */
    public Duration duration() {
        return Duration.ofNanos(Math.round(json.path("ms").asDouble() * NANOS_PER_MILLI));
    }

    public int number(String field) {
        return json.path(field).asInt();
    }

    public int times() {
        return json.path("times").asInt();
    }

    public boolean fails() {
        return json.path("fails").asBoolean();
    }

    /** What the callback does. */
    public List<Op> body() {
        return listOf(json.path("do"));
    }

    /** The awaits of an async function. */
    public List<Op> steps() {
        return listOf(json.path("steps"));
    }

    /** The promises that a combinator is given. */
    public List<String> inputs() {
        return json.path("of").valueStream().map(JsonNode::asText).toList();
    }
}
