package io.hintio.group.internal.protocol;

import static org.assertj.core.api.Assertions.assertThat;

import com.code_intelligence.jazzer.junit.FuzzTest;
import java.io.IOException;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Whatever bytes arrive, the reader decodes them or refuses them. The result does not depend on how the network cuts
 * them, and no byte lands outside the memory that waits for a transfer.
 */
class FrameFuzzTest {
    private static final int TRANSFER_BYTES = 20;
    private static final int MARGIN = 8;
    private static final ByteBuffer MEMORY = ByteBuffer.allocateDirect(TRANSFER_BYTES + 2 * MARGIN);

    static Stream<byte[]> samples() throws IOException {
        return Stream.of(sample(5), sample(FrameType.MESSAGE.maxBodyBytes + 1));
    }

    @MethodSource("samples")
    @FuzzTest(maxDuration = "2m")
    void anyBytesAreDecodedOrRefused(byte[] bytes) throws IOException {
        int step = 1 + bytes.length / 200;

        assertThat(decode(bytes, step)).isEqualTo(decode(bytes, Integer.MAX_VALUE));
    }

    @Test
    void everyTruncationAndSeededDamageOfRealFramesIsDecodedOrRefused() throws IOException {
        byte[] sample = sample(5);
        assertThat(decode(sample, 1)).contains("pull 3", "alive", "transfer", "goodbye");
        Random random = new Random(4);
        for (int length = 0; length < sample.length; length++) {
            anyBytesAreDecodedOrRefused(Arrays.copyOf(sample, length));
            for (int value : new int[] {0, 1, 2, 4, 0x7f, 0x80, 0xff, random.nextInt()}) {
                byte[] damaged = sample.clone();
                damaged[length] = (byte) value;
                anyBytesAreDecodedOrRefused(damaged);
            }
        }
    }

    private static List<String> decode(byte[] bytes, int step) throws IOException {
        Transcript transcript = new Transcript();
        FrameReader reader = new FrameReader(transcript, 2 * FrameType.MESSAGE.maxBodyBytes);
        byte[] memory = new byte[MEMORY.capacity()];
        MEMORY.put(0, memory);
        reader.expect(1, MEMORY.slice(MARGIN, TRANSFER_BYTES), () -> transcript.events.add("transfer"));
        Pipe pipe = Pipe.holding(bytes, () -> step);
        ByteBuffer scratch = ByteBuffer.allocate(512);
        try {
            while (pipe.unread() > 0) {
                reader.readFrom(pipe, scratch);
            }
        } catch (ProtocolException refusal) {
            transcript.events.add(refusal.getMessage());
        }
        MEMORY.get(0, memory);
        assertThat(memory).startsWith(new byte[MARGIN]).endsWith(new byte[MARGIN]);
        transcript.events.add(Arrays.toString(memory));
        return transcript.events;
    }

    private static byte[] sample(int messageBytes) throws IOException {
        Pipe pipe = new Pipe(messageBytes + 200, () -> Integer.MAX_VALUE);
        byte[] data = new byte[TRANSFER_BYTES];
        Arrays.fill(data, (byte) 9);
        FrameWriter writer = new FrameWriter();
        writer.message(new byte[messageBytes]);
        writer.pull(3);
        writer.alive();
        writer.offer(1, ByteBuffer.wrap(data), writer::goodbye);
        writer.pulled(1);
        while (!writer.isEmpty()) {
            writer.writeTo(pipe);
        }
        return pipe.written();
    }
}
