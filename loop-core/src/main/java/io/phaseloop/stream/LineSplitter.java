package io.phaseloop.stream;

import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Cuts text into lines, each of which ends at LF, CR or CR LF. */
final class LineSplitter implements Splitter {
    private final int maxLength;

    /** The start of a line, from earlier chunks. */
    private final StringBuilder begun = new StringBuilder();

    private String chunk = "";
    private int position;
    private long lineNumber = 1;
    private boolean afterReturn;

    // Each is searched for once, since String.indexOf is many times faster than a loop. The chunk's length for none.
    private int nextFeed;
    private int nextReturn;

    LineSplitter(int maxLength) {
        this.maxLength = maxLength;
    }

    @Override
    public void add(String text) {
        chunk = text;
        position = 0;
        nextFeed = -1;
        nextReturn = -1;
    }

    @Override
    public @Nullable String poll(boolean atEnd) throws IOException {
        if (afterReturn && position < chunk.length()) {
            afterReturn = false;
            position += chunk.charAt(position) == '\n' ? 1 : 0;
        }
        nextFeed = nextFeed < position ? find('\n') : nextFeed;
        nextReturn = nextReturn < position ? find('\r') : nextReturn;
        int start = position;
        int end = Math.min(nextFeed, nextReturn);
        if (end - start > maxLength - begun.length()) {
            throw new IOException("Line " + lineNumber + " is longer than " + maxLength
                    + " characters. If such lines are expected, pass lines() a higher limit.");
        }
        if (end == chunk.length()) {
            begun.append(chunk, start, end);
            position = end;
            return atEnd && !begun.isEmpty() ? takeBegun() : null;
        }
        afterReturn = end == nextReturn;
        position = end + 1;
        lineNumber++;
        if (begun.isEmpty()) {
            return chunk.substring(start, end);
        }
        begun.append(chunk, start, end);
        return takeBegun();
    }

    private int find(char wanted) {
        int index = chunk.indexOf(wanted, position);
        return index < 0 ? chunk.length() : index;
    }

    private String takeBegun() {
        String line = begun.toString();
        begun.setLength(0);
        return line;
    }
}
