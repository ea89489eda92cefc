package io.hintio.group.internal;

import static org.assertj.core.api.Assertions.assertThat;

import com.code_intelligence.jazzer.junit.FuzzTest;
import io.hintio.core.Errno;
import io.hintio.core.ErrorClass;
import io.hintio.core.HintIOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.provider.MethodSource;

/** Whatever bytes arrive, a decoder gives a value or refuses them as malformed. */
class MessageFuzzTest {
    static Stream<byte[]> samples() {
        ByteBuffer word = MessageWriter.encode("word", Codec.STRING);
        HintIOException full = new HintIOException(Errno.ENOSPC).during("write", "/a", 8);
        return Stream.of(
                        MessageWriter.encode(
                                List.of(new Contribution(1, 1, "open", "end", true, Optional.of(full), word)),
                                Contribution.LIST),
                        MessageWriter.encode(new Announcement(3, 4096), Announcement.CODEC),
                        MessageWriter.encode(new Agreement(2, Map.of("cb_nodes", "4")), Agreement.CODEC),
                        Gathered.concat(Gathered.single(word), Gathered.single(word)))
                .map(payload -> new Message(Message.Type.UP, 1, 2, 3, payload).encode());
    }

    @MethodSource("samples")
    @FuzzTest(maxDuration = "2m")
    void anyBytesAreDecodedOrRefused(byte[] bytes) {
        decodesOrRefuses(() -> {
            Message message = Message.decode(bytes);
            assertThat(message.encode()).isEqualTo(bytes);
            ByteBuffer payload = message.payload();
            for (Codec<?> codec : List.of(Contribution.CODEC, Announcement.CODEC, Agreement.CODEC, Failure.CODEC)) {
                decodesOrRefuses(() -> MessageReader.decode(payload, codec));
            }
            decodesOrRefuses(() -> List.copyOf(new Gathered<>(payload, 2, Codec.STRING)));
            decodesOrRefuses(() -> List.copyOf(new Gathered<>(Gathered.concat(payload, payload), 4, Codec.STRING)));
        });
    }

    @Test
    void everyTruncationAndSeededDamageOfARealMessageIsDecodedOrRefused() {
        Random random = new Random(4);
        samples().forEach(sample -> {
            for (int length = 0; length < sample.length; length++) {
                anyBytesAreDecodedOrRefused(Arrays.copyOf(sample, length));
                for (int value : new int[] {0, 0x7f, 0x80, 0xff, random.nextInt()}) {
                    byte[] damaged = sample.clone();
                    damaged[length] = (byte) value;
                    anyBytesAreDecodedOrRefused(damaged);
                }
            }
        });
    }

    private static void decodesOrRefuses(Runnable decoding) {
        try {
            decoding.run();
        } catch (HintIOException refusal) {
            assertThat(refusal.errorClass()).isEqualTo(ErrorClass.GROUP_BROKEN);
            assertThat(refusal).hasMessageStartingWith("malformed message");
        }
    }
}
