package snippets;

import static io.hintio.core.Mode.READ;
import static io.hintio.core.Mode.REPLACE;
import static io.hintio.core.Mode.WRITE;
import static org.assertj.core.api.Assertions.assertThat;

import io.hintio.ParallelFile;
import io.hintio.core.Info;
import io.hintio.core.Segment;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.List;
import net.openhft.chronicle.bytes.Bytes;
import org.junit.jupiter.api.Test;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

class FilesTest extends Page {
    @Test
    void aCopyAndAStream() throws IOException {
        file("in.dat");
// From files.md:
Mono<Long> copied = io.withFile("in.dat", READ, in ->
        io.withFile("out.dat", WRITE.and(REPLACE), Info.of("ind_wr_buffer_size", "4M"), out ->
                out.write(in.stream())));

Flux<ByteBuffer> content = io.withFileMany("in.dat", READ, ParallelFile::stream);
// End.
        assertThat(copied.block()).isEqualTo(CONTENT.length);
        assertThat(Path.of("out.dat")).hasBinaryContent(CONTENT);
        assertThat(content.reduce(ByteBuffer.allocate(CONTENT.length), ByteBuffer::put).block().array())
                .isEqualTo(CONTENT);
    }

    @Test
    void segmentsAndAReadOfMoreThanABufferHolds() throws IOException {
        ParallelFile file = io.open(file("data"), READ).block();
// From files.md:
ByteBuffer header = ByteBuffer.allocate(8), footer = ByteBuffer.allocate(8);
Mono<Long> both = file.readFully(List.of(new Segment(0, header), new Segment(file.sizeAtOpen() - 8, footer)));

Bytes<?> table = Bytes.allocateElasticDirect();
Mono<Long> large = file.read(0, table, 3L << 30);
// End.
        assertThat(both.block()).isEqualTo(16);
        assertThat(header.flip()).isEqualTo(content(0, 8));
        assertThat(footer.flip()).isEqualTo(content(CONTENT.length - 8, 8));
        assertThat(large.block()).isEqualTo(CONTENT.length);
        assertThat(table.toByteArray()).isEqualTo(CONTENT);
        table.releaseLast();
        file.close().block();
    }
}
