package io.phaseloop.stream;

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

    private CharBuffer roomFor(ByteBuffer input) {
        int most = (int) Math.ceil(input.remaining() * (double) decoder.maxCharsPerByte()) + SPARE_CHARS;
        if (decoded.capacity() < most) {
            decoded = CharBuffer.allocate(most);
        }
        return decoded.clear();
    }
}
