package io.phaseloop.test;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.UUID;

/**
 * The tokens of a test's last failed search, one for each invocation. They are cached in the temporary folder, because
 * an IDE reruns an invocation in a new JVM. A rerun that finds none says so, so a failure to cache them is no fault.
 */
final class LastFailure {
    private final Path file;

    LastFailure(String testId) {
        String owner = System.getProperty("user.name") + "\n" + System.getProperty("user.dir") + "\n" + testId;
        file = Path.of(
                System.getProperty("java.io.tmpdir"),
                "phaseloop-timings-v1-" + UUID.nameUUIDFromBytes(owner.getBytes(UTF_8)));
    }

    List<String> tokens() {
        try {
            return Files.readAllLines(file);
        } catch (IOException none) {
            return List.of();
        }
    }

    void save(List<String> tokens) {
        try {
            Path fresh = Files.write(Files.createTempFile("phaseloop-timings-", null), tokens);
            Files.move(fresh, file, StandardCopyOption.ATOMIC_MOVE);
        } catch (IOException e) {
            System.getLogger("io.phaseloop").log(System.Logger.Level.DEBUG, "Could not write " + file, e);
        }
    }
}
