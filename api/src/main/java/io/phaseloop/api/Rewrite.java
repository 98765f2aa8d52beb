package io.phaseloop.api;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Writes each published module's API file anew. The argument is the project's root. */
public final class Rewrite {
    static final String COMMAND = "mvn -q -Dquick -pl api -am compile exec:java";

    private Rewrite() {}

    public static void main(String[] args) throws IOException {
        for (PublishedModule module : PublishedModule.allUnder(Path.of(args[0]))) {
            Files.writeString(module.apiFile(), String.join("\n", module.api()) + "\n");
        }
    }
}
