package io.hintio.promises;

import static io.hintio.core.Mode.READ;
import static io.hintio.core.Mode.REPLACE;
import static io.hintio.core.Mode.WRITE;
import static org.assertj.core.api.Assertions.assertThat;

import io.hintio.HintIO;
import io.hintio.ParallelFile;
import io.hintio.core.Info;
import io.hintio.core.Segment;
import io.hintio.testing.Fixtures;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/** A copy through the buffers of a scan is right or fails, whatever stands between the scan and the write. */
class LentBufferTest {
    private static final byte[] BYTES = Fixtures.randomBytes(1 << 20, 1);

    @TempDir
    Path directory;

    private interface Copy {
        Mono<?> of(ParallelFile in, ParallelFile out);
    }

    static Stream<Named<Copy>> rightCopies() {
        return Stream.of(
                Named.of("direct", (in, out) -> out.write(in.scan(buffer -> buffer))),
                Named.of(
                        "publishOn",
                        (in, out) -> out.write(in.scan(buffer -> buffer).publishOn(Schedulers.parallel()))),
                Named.of(
                        "a view, collected",
                        (in, out) -> out.write(in.scan(ByteBuffer::asReadOnlyBuffer)
                                .collectList()
                                .flatMapIterable(all -> all))),
                Named.of(
                        "through the pointer",
                        (in, out) -> in.scan(ByteBuffer::slice)
                                .buffer(7)
                                .concatMapIterable(some -> some)
                                .concatMap(out.pointer()::write)
                                .then()),
                Named.of(
                        "wrapped and unwrapped at once",
                        (in, out) -> out.write(in.scan(Optional::of).map(Optional::orElseThrow))),
                Named.of(
                        "written during the loan",
                        (in, out) -> in.scan(Optional::of)
                                .flatMap(lent -> out.pointer().write(lent.orElseThrow()))
                                .then()));
    }

    static Stream<Named<Copy>> refusedCopies() {
        return Stream.of(
                Named.of(
                        "wrapped and held back",
                        (in, out) -> out.write(in.scan(Optional::of)
                                .buffer(9)
                                .concatMapIterable(some -> some)
                                .map(Optional::orElseThrow))),
                Named.of(
                        "a wrapped view",
                        (in, out) -> in.scan(buffer -> Optional.of(buffer.duplicate()))
                                .collectList()
                                .flatMap(all -> out.write(0, all.get(0).orElseThrow()))),
                Named.of(
                        "segments",
                        (in, out) -> in.scan(buffer -> new Segment(0, buffer))
                                .last()
                                .flatMap(last -> out.write(List.of(last)))));
    }

    @ParameterizedTest
    @MethodSource("rightCopies")
    void isRight(Copy copy) throws IOException {
        assertThat(outcomeOf(copy)).isNull();
        assertThat(directory.resolve("out")).hasBinaryContent(BYTES);
    }

    @ParameterizedTest
    @MethodSource("refusedCopies")
    void isRefused(Copy copy) throws IOException {
        assertThat(outcomeOf(copy)).hasMessageContaining("scan has lent");
        assertThat(directory.resolve("out")).doesNotExist();
    }

    private Throwable outcomeOf(Copy copy) throws IOException {
        String source = Files.write(directory.resolve("in"), BYTES).toString();
        String target = directory.resolve("out").toString();
        try (HintIO reader = Rig.plain("nio");
                HintIO writer = Rig.plain("nio")) {
            return Rig.outcomeOf(reader.withFile(
                            source,
                            READ,
                            Info.of("ind_rd_buffer_size", "16k"),
                            in -> writer.withFile(target, WRITE.and(REPLACE), out -> copy.of(in, out)))
                    .toFuture());
        }
    }
}
