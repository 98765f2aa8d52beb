package io.phaseloop.examples;

import static io.phaseloop.Async.forAwait;
import static io.phaseloop.Async.generator;

import io.phaseloop.PhaseLoop;
import io.phaseloop.fs.LoopFiles;
import io.phaseloop.stream.Streams;
import java.nio.file.Path;

/** Copies the lines that contain a word from one file of any size to another. The arguments are WORD, FROM and TO. */
public final class FilterLines {
    private FilterLines() {}

    public static void main(String[] args) {
        if (args.length != 3) {
            throw new IllegalArgumentException("Pass three arguments: WORD FROM TO");
        }
        filter(args[0], Path.of(args[1]), Path.of(args[2]));
    }

    // snippet
    static void filter(String word, Path from, Path to) {
        PhaseLoop.run(loop -> Streams.pipeline(
                LoopFiles.createReadStream(loop, from),
                input -> generator(out -> {
                    for (String line : forAwait(Streams.lines(input))) {
                        if (line.contains(word)) {
                            out.yield(line + "\n");
                        }
                    }
                }),
                LoopFiles.createWriteStream(loop, to)));
    }
    // end snippet
}
