package io.phaseloop.conformance;

import java.util.List;

/** Runs a socket or file-stream script, as {@code oracle/interpret-io.js} does. */
public final class IoSurface {
    private IoSurface() {}

    public static List<String> replay(Program program) {
        Op first = program.main().get(0);
        List<Op> steps = program.main().subList(1, program.main().size());
        StreamScript script = switch (first.kind()) {
            case "client", "accepted" -> new SocketScript(first, steps);
            case "readStream", "writeStream" -> new FileScript(first, steps);
            default -> throw new IllegalArgumentException("unknown subject \"" + first.kind() + "\"");
        };
        return script.run();
    }
}
