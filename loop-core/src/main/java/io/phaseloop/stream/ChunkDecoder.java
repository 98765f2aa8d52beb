package io.phaseloop.stream;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.Charset;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.CodingErrorAction;

/** Decodes chunks of bytes, and keeps the start of a character until the next chunk completes it. */
final class ChunkDecoder {
    /** Room for what a decoder with state may still hold. */
    private static final int SPARE_CHARS = 16;

    private final CharsetDecoder decoder;
    private ByteBuffer undecoded = ByteBuffer.allocate(0);
    private CharBuffer decoded = CharBuffer.allocate(0);

    ChunkDecoder(Charset charset) {
        decoder = charset.newDecoder()
                .onMalformedInput(CodingErrorAction.REPLACE)
                .onUnmappableCharacter(CodingErrorAction.REPLACE);
    }

    String decode(byte[] chunk) {
        if (isWholeUtf8(chunk)) {
            // Saves widening to chars and narrowing again.
            return new String(chunk, UTF_8);
        }
        ByteBuffer input = undecoded.hasRemaining()
                ? ByteBuffer.allocate(undecoded.remaining() + chunk.length)
                        .put(undecoded)
                        .put(chunk)
                        .flip()
                : ByteBuffer.wrap(chunk);
        decoder.decode(input, roomFor(input), false);
        // A copy, since the source may reuse its array.
        undecoded = ByteBuffer.allocate(input.remaining()).put(input).flip();
        return decoded.flip().toString();
    }

    /** What is left once no more bytes will come. */
    String finish() {
        decoder.decode(undecoded, roomFor(undecoded), true);
        decoder.flush(decoded);
        return decoded.flip().toString();
    }

    /** No character of UTF-8 goes on after an ASCII byte. */
    private boolean isWholeUtf8(byte[] chunk) {
        return decoder.charset().equals(UTF_8)
                && !undecoded.hasRemaining()
                && chunk.length > 0
                && chunk[chunk.length - 1] >= 0;
    }

    private CharBuffer roomFor(ByteBuffer input) {
        int most = (int) Math.ceil(input.remaining() * (double) decoder.maxCharsPerByte()) + SPARE_CHARS;
        if (decoded.capacity() < most) {
            decoded = CharBuffer.allocate(most);
        }
        return decoded.clear();
    }
}
