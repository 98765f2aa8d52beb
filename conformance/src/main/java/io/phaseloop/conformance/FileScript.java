package io.phaseloop.conformance;

import io.phaseloop.PhaseLoop;
import io.phaseloop.fs.LoopFiles;
import io.phaseloop.stream.LoopStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/**
 * A script for a file stream. One trip is under way at a time, and each step begins in the poll phase of a loop that had
 * run dry, so no order depends on how fast the file's thread is.
 */
final class FileScript extends StreamScript {
    FileScript(Op first, List<Op> steps) {
        super(first, steps);
    }

    @Override
    List<String> run() {
        try {
            Path file = Files.createTempFile("oracle-", "");
            try {
                Files.write(file, new byte[first.has("bytes") ? first.number("bytes") : 1]);
                PhaseLoop.run(loop -> inPoll(loop, file, () -> local.run("new", () -> begin(open(loop, file)))));
                return trace();
            } finally {
                Files.delete(file);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private LoopStream open(PhaseLoop loop, Path file) {
        Path target = first.fails() ? missing(file) : file;
        if (first.kind().equals("writeStream")) {
            return LoopFiles.createWriteStream(loop, target);
        }
        long end = first.has("end") ? first.number("end") : Long.MAX_VALUE;
        return LoopFiles.createReadStream(loop, target, first.number("start"), end, first.number("chunk"));
    }

    private void inPoll(PhaseLoop loop, Path file, Runnable action) {
        LoopFiles.readFile(loop, missing(file), (error, none) -> action.run());
        loop.onceBeforeExit(() -> {
            if (hasSteps()) {
                inPoll(loop, file, this::nextStep);
            } else {
                logState();
                logLast("file has " + file.toFile().length());
            }
        });
    }

    private static Path missing(Path file) {
        return file.resolve("missing");
    }
}
