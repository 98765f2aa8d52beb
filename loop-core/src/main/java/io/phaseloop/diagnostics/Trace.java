package io.phaseloop.diagnostics;

import static io.phaseloop.internal.Checks.required;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** What a loop did, as a {@link TraceRecorder} saw it up to one moment. It never changes, and any thread may use it. */
public final class Trace {
    final String loopName;
    private final List<TraceEntry> entries;
    private final long dropped;

    Trace(String loopName, List<TraceEntry> entries, long dropped) {
        this.loopName = loopName;
        this.entries = entries;
        this.dropped = dropped;
    }

    /**
     * Names the callback that is running on this thread, whichever library scheduled it. Several labels in one callback
     * are joined with commas, and cut after 200 characters. Outside a recorded callback it does nothing.
     */
    public static void label(String text) {
        Recording.labelCurrent(required(text, "label", "text"));
    }

    /** The callbacks, in the order in which they began. */
    public List<TraceEntry> entries() {
        return entries;
    }

    /** How many earlier callbacks the recorder let go, to stay within its capacity. */
    public long dropped() {
        return dropped;
    }

    /** One self-contained page: a lane per phase, the callbacks in order, and an arrow from each cause to its effect. */
    public String toHtml() {
        return TracePage.render(this);
    }

    /** Writes {@link #toHtml()} to the file, making its folder if need be, and returns its absolute path. It blocks. */
    public Path saveHtml(Path file) throws IOException {
        Path absolute = required(file, "saveHtml", "file").toAbsolutePath();
        Path folder = absolute.getParent();
        // Some JDKs refuse to "create" a folder that is reached by a link.
        if (folder != null && !Files.isDirectory(folder)) {
            Files.createDirectories(folder);
        }
        return Files.writeString(absolute, toHtml());
    }

    /** A text table with one line per callback. Control characters in labels appear as escapes. */
    @Override
    public String toString() {
        return TraceTable.render(this);
    }
}
