package io.hintio.group.internal.protocol;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class FramesTest {
    private static final int PART = FrameType.MESSAGE.maxBodyBytes;
    private static final int FRAME = FrameType.DATA.maxBodyBytes;

    private final Random random = new Random(1);
    private final Transcript transcript = new Transcript();
    private final FrameWriter writer = new FrameWriter();
    private final FrameReader reader = new FrameReader(transcript, 3 * PART);
    private final ByteBuffer scratch = ByteBuffer.allocateDirect(1000);
    private final Pipe pipe = new Pipe(8 * FRAME, () -> random.nextInt(1 << random.nextInt(18)));

    @Test
    void messagesOfEveryLengthArriveWholeAndInOrder() throws IOException {
        List<String> sent = new ArrayList<>();
        for (int round = 0; round < 5; round++) {
            for (int length : new int[] {0, 1, PART - 1, PART, PART + 1, 2 * PART, 3 * PART}) {
                byte[] message = bytes(length);
                writer.message(message);
                sent.add(Transcript.of(message));
            }
        }

        carryAll();

        assertThat(transcript.events).isEqualTo(sent);
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 1 << 20, (2 << 20) + 1})
    void aTransferWaitsToBePulledAndFillsItsTarget(int length) throws IOException {
        ByteBuffer source = direct(length);
        ByteBuffer target = ByteBuffer.allocateDirect(length);
        writer.offer(7, source, () -> transcript.events.add("sent"));
        assertThat(writer.isEmpty()).isTrue();

        reader.expect(7, target, () -> transcript.events.add("received"));
        writer.pulled(7);
        carryAll();

        assertThat(transcript.events).containsExactly("sent", "received");
        assertThat(target.equals(source)).isTrue();
        assertThat(source.remaining()).isEqualTo(length);
    }

    @Test
    void aMessageOvertakesATransferThatIsUnderWay() throws IOException {
        startTransfer(direct(3 * FRAME), ByteBuffer.allocateDirect(3 * FRAME));

        writer.message(new byte[1]);
        carryAll();

        assertThat(transcript.events)
                .filteredOn(event -> !event.equals("sent"))
                .containsExactly(Transcript.of(new byte[1]), "received");
    }

    @Test
    void aRecalledSourceIsNoLongerReadAndItsFrameStillEndsWithTheTrueBytes() throws IOException {
        ByteBuffer source = direct(FRAME);
        ByteBuffer original = ByteBuffer.allocate(FRAME).put(0, source, 0, FRAME);
        ByteBuffer target = ByteBuffer.allocateDirect(FRAME);
        startTransfer(source, target);

        writer.recall();
        source.put(0, new byte[FRAME]);
        carryAll();

        assertThat(transcript.events).containsExactly("received");
        assertThat(target.equals(original)).isTrue();
    }

    @Test
    void aRecalledTargetIsNoLongerWrittenAndMessagesStillArrive() throws IOException {
        ByteBuffer target = ByteBuffer.allocateDirect(2 * FRAME);
        startTransfer(direct(2 * FRAME), target);

        reader.recall();
        target.put(0, new byte[2 * FRAME]);
        carryAll();
        writer.goodbye();
        carryAll();

        assertThat(transcript.events).containsExactly("sent", "goodbye");
        assertThat(target.equals(ByteBuffer.allocate(2 * FRAME))).isTrue();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            0 | 1 | 0          | 0 is no kind of frame
            2 | 0 | 65537      | MESSAGE claims 65537 bytes, and the limit is 65536
            2 | 0 | -1         | MESSAGE claims -1 bytes
            1 | 0 | 0          | MESSAGE_PART has only 0 bytes
            3 | 1 | 1          | PULL claims 1 bytes
            4 | 1 | 2147483647 | DATA claims 2147483647 bytes
            4 | 1 | 9          | 9 bytes of transfer 1 were never asked for
            4 | 2 | 1          | 1 bytes of transfer 2 were never asked for
            """)
    void aHeaderIsRefusedBeforeItsBodyArrives(short type, short tag, int length, String message) {
        reader.expect(1, ByteBuffer.allocateDirect(8), () -> {});
        byte[] header = ByteBuffer.allocate(8)
                .putShort(type)
                .putShort(tag)
                .putInt(length)
                .array();

        assertThatThrownBy(() -> reader.readFrom(Pipe.holding(header, () -> 8), scratch))
                .isInstanceOf(ProtocolException.class)
                .hasMessageContaining(message);
    }

    @Test
    void aMessagePastTheLimitAndAPullOfNothingAreRefused() {
        writer.message(bytes(3 * PART + 1));

        assertThatThrownBy(this::carryAll).hasMessage("a message is longer than 196608 bytes");
        assertThatThrownBy(() -> writer.pulled(5)).hasMessage("transfer 5 was never offered");
    }

    /** Stops in the middle of the first frame, on both sides. */
    private void startTransfer(ByteBuffer source, ByteBuffer target) throws IOException {
        writer.offer(1, source, () -> transcript.events.add("sent"));
        reader.expect(1, target, () -> transcript.events.add("received"));
        writer.pulled(1);
        while (pipe.unread() < 10_000) {
            writer.writeTo(pipe);
        }
        while (pipe.unread() > 0) {
            reader.readFrom(pipe, scratch);
        }
    }

    private void carryAll() throws IOException {
        while (!writer.isEmpty()) {
            writer.writeTo(pipe);
        }
        while (pipe.unread() > 0) {
            reader.readFrom(pipe, scratch);
        }
    }

    private byte[] bytes(int length) {
        byte[] bytes = new byte[length];
        random.nextBytes(bytes);
        return bytes;
    }

    private ByteBuffer direct(int length) {
        return ByteBuffer.allocateDirect(length).put(bytes(length)).flip();
    }
}
