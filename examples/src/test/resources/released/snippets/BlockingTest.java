package snippets;

import static org.assertj.core.api.Assertions.assertThat;

import io.hintio.BlockingFile;
import io.hintio.channel.BlockingChannel;
import io.hintio.core.FileInfo;
import io.hintio.core.Info;
import io.hintio.core.Mode;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

class BlockingTest extends Page {
    private final ByteBuffer buffer = ByteBuffer.allocate(100);

    @Test
    void waitingForACall() throws IOException {
        Path path = file("data"), directory = HERE;
// From blocking.md:
FileInfo info = io.await(io.stat(path));
List<FileInfo> entries = io.await(io.list(directory).collectList());
// End.
        assertThat(info.size()).isEqualTo(CONTENT.length);
        assertThat(entries).extracting(FileInfo::path).containsExactly(path);
    }

    @Test
    void aBufferedFile() throws IOException {
        Path path = file("data");
// From blocking.md:
try (BlockingFile file = BlockingFile.open(io, path, Mode.READ, Info.empty())) {
    int count = file.read(4096, buffer);
}
// End.
        assertThat(buffer.flip()).isEqualTo(content(4096, 100));
    }

    @Test
    void theUnbufferedChannel() throws IOException {
        file("run.dat");
// From blocking.md:
try (SeekableByteChannel channel = BlockingChannel.open(io, "/scratch/run.dat", Mode.READ)) {
    channel.position(4096).read(buffer);
}
// End.
        assertThat(buffer.flip()).isEqualTo(content(4096, 100));
    }
}
