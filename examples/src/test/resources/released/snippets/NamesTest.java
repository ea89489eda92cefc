package snippets;

import static io.hintio.core.Mode.EXCLUSIVE;
import static io.hintio.core.Mode.READ;
import static io.hintio.core.Mode.REPLACE;
import static io.hintio.core.Mode.WRITE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.hintio.ParallelFile;
import io.hintio.HintIO;
import io.hintio.core.ErrorClass;
import io.hintio.core.FileInfo;
import io.hintio.core.HintIOException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

class NamesTest extends Page {
    @Test
    void statWalkAndRename() throws IOException {
        Path directory = HERE.resolve("tree"), path = file("tree/sub/data"), draft = file("draft");
        Path target = HERE.resolve("table/day");
// From names.md:
Mono<FileInfo> info = io.stat(path);        // kind, size, times, permissions, owner and identity
Flux<FileInfo> all = io.walk(directory);    // everything below it
Mono<Void> done = io.createDirectories(target).then(io.renameIfAbsent(draft, target.resolve("part-0")));
// End.
        assertThat(info.block().size()).isEqualTo(CONTENT.length);
        assertThat(all.map(FileInfo::path).collectList().block()).containsExactlyInAnyOrder(path.getParent(), path);
        done.block();
        assertThat(draft).doesNotExist();
        assertThat(target.resolve("part-0")).hasBinaryContent(CONTENT);
    }

    @Test
    void aWalkWithAConsumerOfFailures() throws IOException {
        Path directory = HERE, path = file("data");
        Flux<FileInfo> all =
// From names.md:
io.walk(directory, failure -> System.err.println(failure.getMessage()))
// End.
        ;
        assertThat(all.map(FileInfo::path).collectList().block()).containsExactly(path);
    }

    @Test
    void refusingLinks() throws IOException {
        Path upload = Files.createDirectory(HERE.resolve("upload"));
        Files.createSymbolicLink(upload.resolve("a"), file("secret/b.dat").getParent());
        Mono<Long> size = size(upload);

        assertThatThrownBy(size::block).hasMessageMatching(".*(ELOOP|ENOTDIR).*");

        Files.delete(upload.resolve("a"));
        file("upload/a/b.dat");
        assertThat(size.block()).isEqualTo(CONTENT.length);
    }

    private Mono<Long> size(Path upload) {
        return
// From names.md:
io.refuseLinksBelow(upload).then(io.withFile(upload.resolve("a/b.dat"), READ, ParallelFile::size));
// End.
    }

    @Test
    void publishingOnlyIfTheNameIsFree() throws IOException {
        Files.createDirectory(Path.of("log"));
        publish(UTF_8.encode("first")).block();

        assertThatThrownBy(publish(UTF_8.encode("second"))::block)
                .isInstanceOfSatisfying(
                        HintIOException.class,
                        failure -> assertThat(failure.errorClass()).isEqualTo(ErrorClass.FILE_EXISTS));
        assertThat(Path.of("log/00000007.json")).hasContent("first");
    }

    private Mono<Long> publish(ByteBuffer commit) {
        return
// From names.md:
io.withFile("log/00000007.json", WRITE.and(REPLACE, EXCLUSIVE), file -> file.write(0, commit));
// End.
    }

    @Test
    void theSizeOfATree() throws IOException {
        file("runs/a");
        file("runs/b");
// From cephfs.md, with the assertion put into its block:
try (HintIO io = HintIO.create()) {
    long bytes = io.walk("cephfs:/runs").map(FileInfo::size).reduce(0L, Long::sum).block();
            assertThat(bytes).isEqualTo(2L * CONTENT.length);
}
// End.
    }
}
