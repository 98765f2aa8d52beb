package io.phaseloop.conformance;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import java.util.function.Function;

/** The program behind {@code conformance/replay}: one program a line in, one line of JSON out. */
public final class Replay {
    private static final Map<String, Function<Program, List<?>>> SURFACES = Map.of(
            "core", CoreSurface::replay,
            "context", ContextSurface::replay,
            "reactor", ReactorSurface::replay,
            "rxjava", RxSurface::replay,
            "coroutines", CoroutineSurface::replay,
            "io", IoSurface::replay,
            "explore", ExploreSurface::replay);

    private Replay() {}

    public static void main(String[] args) throws IOException {
        Function<Program, List<?>> surface = args.length == 1 ? SURFACES.get(args[0]) : null;
        if (surface == null) {
            System.err.println(
                    "Usage: replay " + String.join("|", new TreeSet<>(SURFACES.keySet())) + " < programs.jsonl");
            System.exit(2);
            return;
        }
        BufferedReader input = new BufferedReader(new InputStreamReader(System.in, UTF_8));
        int number = 1;
        try {
            for (String line = input.readLine(); line != null; line = input.readLine(), number++) {
                if (!line.isBlank()) {
                    System.out.println(Program.JSON.writeValueAsString(surface.apply(Program.parse(line))));
                }
            }
        } catch (IllegalArgumentException e) {
            System.err.println("replay: line " + number + ": " + e.getMessage());
            System.exit(1);
        }
    }
}
