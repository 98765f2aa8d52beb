package io.phaseloop.conformance;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.util.List;

/** One line of the oracle's format. {@code nodeTrace} is empty unless the line was recorded. */
public record Program(String name, List<Op> main, List<String> nodeTrace) {
    static final ObjectMapper JSON = new ObjectMapper();

    public static Program parse(String line) {
        JsonNode json;
        try {
            json = JSON.readTree(line);
        } catch (JsonProcessingException e) {
            throw new IllegalArgumentException("not JSON: " + e.getOriginalMessage(), e);
        }
        if (!json.path("main").isArray()) {
            throw new IllegalArgumentException("a program needs a \"main\" list of ops");
        }
        return new Program(
                json.path("name").asText(),
                Op.listOf(json.path("main")),
                json.path("trace").valueStream().map(JsonNode::asText).toList());
    }
}
