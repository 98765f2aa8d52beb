package io.phaseloop.stream;

import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Cuts text that arrives in chunks into the pieces that a reader gets. */
interface Splitter {
    /** Takes more text, once {@link #poll} has returned null. */
    void add(String text);

    /** The next piece, or null if that needs more text. With {@code atEnd}, none will come. */
    @Nullable
    String poll(boolean atEnd) throws IOException;

    /** Passes each chunk on as it is, unless it is empty. */
    final class AsItComes implements Splitter {
        private String unread = "";

        @Override
        public void add(String text) {
            unread = text;
        }

        @Override
        public @Nullable String poll(boolean atEnd) {
            String piece = unread;
            unread = "";
            return piece.isEmpty() ? null : piece;
        }
    }
}
