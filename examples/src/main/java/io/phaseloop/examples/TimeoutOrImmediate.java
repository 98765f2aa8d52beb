package io.phaseloop.examples;

import io.phaseloop.PhaseLoop;
import io.phaseloop.fs.LoopFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * From main, a zero timeout and an immediate race: the timeout wins if a millisecond passes before the loop begins.
 * From an I/O callback the immediate always wins, because check follows poll.
 */
public final class TimeoutOrImmediate {
    private TimeoutOrImmediate() {}

    public static void main(String[] args) throws IOException {
        System.out.println("From main, in either order:");
        PhaseLoop.run(TimeoutOrImmediate::startBoth);

        System.out.println("From an I/O callback, always in this order:");
        Path file = Files.createTempFile("timeout-or-immediate", ".txt");
        try {
            PhaseLoop.run(loop -> LoopFiles.readFile(loop, file, (error, bytes) -> startBoth(loop)));
        } finally {
            Files.delete(file);
        }
    }

    private static void startBoth(PhaseLoop loop) {
        loop.setTimeout(() -> System.out.println("timeout"), 0);
        loop.setImmediate(() -> System.out.println("immediate"));
    }
}
