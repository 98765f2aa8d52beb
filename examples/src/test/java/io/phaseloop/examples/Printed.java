package io.phaseloop.examples;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.phaseloop.function.CheckedRunnable;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.util.List;

/** Captures what an example prints. */
public final class Printed {
    private Printed() {}

    public static List<String> by(CheckedRunnable example) throws Exception {
        PrintStream original = System.out;
        ByteArrayOutputStream printed = new ByteArrayOutputStream();
        System.setOut(new PrintStream(printed, true, UTF_8));
        try {
            example.run();
        } finally {
            System.setOut(original);
        }
        return printed.toString(UTF_8).lines().toList();
    }
}
