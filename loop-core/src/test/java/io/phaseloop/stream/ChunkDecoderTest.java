package io.phaseloop.stream;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Random;
import org.junit.jupiter.api.Test;

class ChunkDecoderTest {
    /** ASCII, continuations, the leads of each length, and bytes that UTF-8 never has. */
    private static final byte[] KINDS = HexFormat.of().parseHex("0a4141808f90a0bfc0c3e0e2edf0f4ff");

    @Test
    void malformedUtf8GivesTheSameTextWhereverItIsCut() {
        Random random = new Random(1);
        for (int round = 0; round < 5000; round++) {
            byte[] bytes = new byte[8];
            for (int i = 0; i < bytes.length; i++) {
                bytes[i] = KINDS[random.nextInt(KINDS.length)];
            }
            String whole = UTF_8.decode(ByteBuffer.wrap(bytes)).toString();
            for (int cut = 0; cut <= bytes.length; cut++) {
                assertThat(decodeInTwo(bytes, cut)).isEqualTo(whole);
            }
        }
    }

    private static String decodeInTwo(byte[] bytes, int cut) {
        ChunkDecoder decoder = new ChunkDecoder(UTF_8);
        return decoder.decode(Arrays.copyOf(bytes, cut))
                + decoder.decode(Arrays.copyOfRange(bytes, cut, bytes.length))
                + decoder.finish();
    }
}
