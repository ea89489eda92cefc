package io.hintio.promises;

import static io.hintio.core.Mode.READ;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;

import io.hintio.BlockingFile;
import io.hintio.HintIO;
import io.hintio.channel.BlockingChannel;
import io.hintio.core.Info;
import io.hintio.testing.Child;
import io.hintio.testing.Eventually;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;

/** A caller that blocks gets each byte of a pipe once, as soon as it is there. */
@ParameterizedClass
@ValueSource(strings = {"posix", "nio"})
class BlockingPipeTest {
    private final String driver;
    private Path pipe;
    private FileChannel writer;
    private HintIO io;

    BlockingPipeTest(String driver) {
        this.driver = driver;
    }

    @BeforeEach
    void fillPipe(@TempDir Path directory) throws IOException {
        pipe = directory.resolve("pipe");
        Child.of("mkfifo", pipe.toString()).run().succeeded();
        writer = FileChannel.open(pipe, StandardOpenOption.READ, StandardOpenOption.WRITE);
        writer.write(US_ASCII.encode("abcdefgh"));
        io = Rig.plain(driver);
    }

    @AfterEach
    void close() throws IOException {
        writer.close();
        io.close();
    }

    @Test
    void bytesThatWereReadAheadServeEveryKindOfRead() {
        ByteBuffer all = ByteBuffer.allocate(8);
        try (BlockingFile file = BlockingFile.open(io, pipe, READ, Info.empty())) {
            file.read(0, all.limit(2));
            file.readAt(2, all.limit(4));
            file.stopBuffering();
            file.read(4, all.limit(8));
        }

        assertThat(US_ASCII.decode(all.flip()).toString()).isEqualTo("abcdefgh");
    }

    @Test
    void aChannelGivesWhatIsThereAndItsCloseEndsTheWaitForMore() throws IOException {
        BlockingChannel channel = BlockingChannel.open(io, pipe.toString(), READ);
        assertThat(channel.read(ByteBuffer.allocate(100))).isEqualTo(8);
        FutureTask<Integer> more = new FutureTask<>(() -> channel.read(ByteBuffer.allocate(1)));
        Thread reader = new Thread(more);
        reader.start();
        Eventually.until(
                "the read to wait",
                () -> Arrays.stream(reader.getStackTrace())
                        .anyMatch(frame -> frame.getMethodName().equals("moveBytes")));

        channel.close();

        assertThat(more)
                .failsWithin(Eventually.PATIENCE)
                .withThrowableThat()
                .withCauseInstanceOf(ClosedChannelException.class);
    }
}
