package io.phaseloop.api;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A module whose jar users get. */
record PublishedModule(Path root, Path folder) {
    private static final Pattern MODULE = Pattern.compile("<module>(.+?)</module>");

    static List<PublishedModule> allUnder(Path root) throws IOException {
        List<PublishedModule> published = new ArrayList<>();
        for (Matcher listed = MODULE.matcher(pomOf(root)); listed.find(); ) {
            Path folder = root.resolve(listed.group(1));
            if (isPublished(folder)) {
                published.add(new PublishedModule(root, folder));
            }
        }
        return published;
    }

    String name() {
        return folder.getFileName().toString();
    }

    Path apiFile() {
        return root.resolve("api").resolve(name() + ".txt");
    }

    /** The API as it has just been compiled. */
    List<String> api() throws IOException {
        if (!pomOf(root.resolve("api")).contains("<artifactId>" + name() + "</artifactId>")) {
            throw new IllegalStateException(
                    name() + " is published, but may not have been built. Add it to the dependencies in api/pom.xml.");
        }
        return ApiListing.of(folder.resolve("target/classes"));
    }

    @Override
    public String toString() {
        return name();
    }

    /** The rule of the parent POM, for modules that have code. */
    private static boolean isPublished(Path folder) throws IOException {
        return Files.exists(folder.resolve("src/main/java/module-info.java"))
                || (Files.exists(folder.resolve("src/main")) && pomOf(folder).contains("<unpublished>false<"));
    }

    private static String pomOf(Path folder) throws IOException {
        return Files.readString(folder.resolve("pom.xml"));
    }
}
