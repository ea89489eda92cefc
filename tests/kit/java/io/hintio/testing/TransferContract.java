package io.hintio.testing;

import static io.hintio.core.Mode.CREATE;
import static io.hintio.core.Mode.READ;
import static io.hintio.core.Mode.READ_WRITE;
import static io.hintio.core.Mode.WRITE;
import static io.hintio.testing.Fixtures.failureOf;
import static io.hintio.testing.Fixtures.filled;
import static org.assertj.core.api.Assertions.assertThat;

import io.hintio.ParallelFile;
import io.hintio.core.ErrorClass;
import io.hintio.core.HintIOException;
import io.hintio.core.Segment;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import net.openhft.chronicle.bytes.Bytes;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.reactivestreams.Publisher;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** Positional reads and writes and the size of a file, as every driver must do them. */
abstract class TransferContract extends OpenContract {
    private static final long PAST_4_GIB = (5L << 30) + 17;

    @ParameterizedTest
    @CsvSource({"1, true", "1, false", "70001, true", "70001, false", "9000001, true", "9000001, false"})
    void bytesWrittenAreReadBackAndTheGapIsZeros(int length, boolean direct) {
        byte[] bytes = Fixtures.randomBytes(length, 1);
        ByteBuffer source =
                direct ? Fixtures.direct(bytes) : ByteBuffer.wrap(bytes).asReadOnlyBuffer();
        ByteBuffer target = direct ? ByteBuffer.allocateDirect(length + 5) : ByteBuffer.allocate(length + 5);
        ParallelFile file = open("a", READ_WRITE.and(CREATE));

        assertThat(file.write(5, source).block()).isEqualTo(length);
        assertThat(file.readFully(0, target).block()).isEqualTo(length + 5);

        assertThat(source.remaining()).isZero();
        assertThat(target.flip().slice(5, length)).isEqualTo(ByteBuffer.wrap(bytes));
        assertThat(target.slice(0, 5)).isEqualTo(ByteBuffer.allocate(5));
        assertThat(file.stats().writes().movedBytes()).isEqualTo(length);
        assertThat(file.stats().reads().movedBytes()).isEqualTo(length + 5);
        // Only on NFS does a plain transfer lock.
        if (!file.hints().fileSystem().equals("nfs")) {
            assertThat(file.stats().locks()).isZero();
        }
    }

    @Test
    void onlyTheBytesBetweenPositionAndLimitAreTouched() throws IOException {
        byte[] bytes = given("a", 100);
        ByteBuffer target = ByteBuffer.allocateDirect(10);

        open("a", READ).read(7, target.position(2).limit(4)).block();

        assertThat(target.position()).isEqualTo(4);
        assertThat(filled(target.clear().position(6))).containsExactly(0, 0, bytes[7], bytes[8], 0, 0);
    }

    @Test
    void readAcrossTheEndReturnsTheTailAndReadFullyFails() throws IOException {
        byte[] bytes = given("a", 100);
        ParallelFile file = open("a", READ);
        ByteBuffer target = ByteBuffer.allocate(50);

        assertThat(file.read(90, target).block()).isEqualTo(10);
        assertThat(filled(target)).isEqualTo(Arrays.copyOfRange(bytes, 90, 100));
        assertThat(file.read(100, target).block()).isZero();
        assertThat(file.read(0, ByteBuffer.allocate(0)).block()).isZero();
        HintIOException failure = failureOf(file.readFully(90, target));
        assertThat(failure.errorClass()).isEqualTo(ErrorClass.END_OF_FILE);
        assertThat(failure).hasMessage("read " + path("a") + " at 90: the file ends after 10 of 40 bytes");
        assertThat(target.position()).isEqualTo(10);
    }

    @Test
    void offsetsPast4GibWork() {
        ParallelFile file = open("sparse", READ_WRITE.and(CREATE));
        ByteBuffer target = ByteBuffer.allocate(8);

        file.write(PAST_4_GIB, ByteBuffer.wrap(new byte[] {7, 8})).block();
        file.read(PAST_4_GIB - 1, target).block();

        assertThat(filled(target)).containsExactly(0, 7, 8);
        assertThat(file.size().block()).isEqualTo(PAST_4_GIB + 2);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void chronicleBytesAreWrittenAndGrownToBeRead(boolean offHeap) {
        byte[] bytes = Fixtures.randomBytes(100_000, 2);
        Bytes<?> source = offHeap ? Bytes.allocateElasticDirect(16) : Bytes.allocateElasticOnHeap(16);
        Bytes<?> target = offHeap ? Bytes.allocateElasticDirect(16) : Bytes.allocateElasticOnHeap(16);
        source.writeByte((byte) 9).write(bytes).readSkip(1);
        target.writeByte((byte) 9).readSkip(1);
        ParallelFile file = open("a", READ_WRITE.and(CREATE));

        assertThat(file.write(3, source).block()).isEqualTo(bytes.length);
        assertThat(file.read(3, target, 200_000).block()).isEqualTo(bytes.length);

        assertThat(source.readRemaining()).isZero();
        assertThat(target.toByteArray()).isEqualTo(bytes);
        assertThat(failureOf(file.readFully(4, target, bytes.length)).errorClass())
                .isEqualTo(ErrorClass.END_OF_FILE);
        source.releaseLast();
        target.releaseLast();
    }

    @Test
    void aBatchSignalsOnceAndEachBufferTellsItsCount() {
        ParallelFile file = open("a", READ_WRITE.and(CREATE));
        ByteBuffer tail = ByteBuffer.allocate(4);
        ByteBuffer head = ByteBuffer.allocateDirect(3);
        ByteBuffer beyond = ByteBuffer.allocate(4);

        Mono<Long> written = file.write(List.of(
                new Segment(6, ByteBuffer.wrap(new byte[] {3, 4})),
                new Segment(0, Fixtures.direct(new byte[] {1, 2}))));
        assertThat(written.block()).isEqualTo(4);
        assertThat(file.read(List.of(new Segment(5, tail), new Segment(0, head), new Segment(99, beyond)))
                        .block())
                .isEqualTo(6);

        assertThat(filled(head)).containsExactly(1, 2, 0);
        assertThat(filled(tail)).containsExactly(0, 3, 4);
        assertThat(filled(beyond)).isEmpty();
    }

    @Test
    void readFullyNamesTheSegmentOfABatchThatMeetsTheEnd() throws IOException {
        given("a", 10);
        ParallelFile file = open("a", READ);
        Segment whole = new Segment(0, ByteBuffer.allocate(10));

        assertThat(file.readFully(List.of(whole)).block()).isEqualTo(10);
        whole.buffer().clear();
        HintIOException failure = failureOf(file.readFully(List.of(whole, new Segment(8, ByteBuffer.allocate(3)))));

        assertThat(failure.errorClass()).isEqualTo(ErrorClass.END_OF_FILE);
        assertThat(failure.offset()).hasValue(8);
    }

    @Test
    void badArgumentsAreTypedErrorsThatNameThePath() {
        ParallelFile file = open("a", READ_WRITE.and(CREATE));

        for (Publisher<?> work : List.of(
                file.read(-1, ByteBuffer.allocate(1)),
                file.write(-1, ByteBuffer.allocate(1)),
                file.write(Long.MAX_VALUE, ByteBuffer.allocate(2)),
                file.read(0, ByteBuffer.allocateDirect(1).asReadOnlyBuffer()),
                file.read(List.of(new Segment(-1, ByteBuffer.allocate(1)))),
                file.write(-1, Flux.empty()),
                file.stream(-1, 1),
                file.stream(5, -1),
                file.setSize(-1),
                file.preallocate(-1))) {
            HintIOException failure = failureOf(work);
            assertThat(failure.errorClass()).as(failure.getMessage()).isEqualTo(ErrorClass.ARG);
            assertThat(failure).hasMessageContaining(path("a"));
        }
    }

    @Test
    void theModeLimitsWhatMayBeDone() throws IOException {
        given("a", 10);
        ParallelFile reader = open("a", READ);

        for (Mono<?> work : List.of(reader.write(0, ByteBuffer.allocate(1)), reader.sync(), reader.setSize(0))) {
            assertThat(failureOf(work).errorClass()).isEqualTo(ErrorClass.READ_ONLY);
        }
        assertThat(failureOf(open("a", WRITE).read(0, ByteBuffer.allocate(1))).errorClass())
                .isEqualTo(ErrorClass.ACCESS);
    }

    @Test
    void setSizeCutsAndGrowsInSubmissionOrder() throws IOException {
        ParallelFile file = open("a", WRITE.and(CREATE));

        Mono.when(
                        file.write(0, ByteBuffer.wrap(new byte[] {1, 2, 3, 4})),
                        file.setSize(2),
                        file.setSize(5),
                        file.write(3, ByteBuffer.wrap(new byte[] {9})),
                        file.sync())
                .block();

        assertThat(content("a")).containsExactly(1, 2, 0, 9, 0);
    }

    @Test
    void preallocateGrowsWithZerosAndNeverShrinks() throws IOException {
        byte[] bytes = given("a", 100);
        ParallelFile file = open("a", WRITE);

        file.preallocate(3_000_000)
                .then(file.preallocate(10))
                .then(file.preallocate(0))
                .block();

        assertThat(content("a")).isEqualTo(Arrays.copyOf(bytes, 3_000_000));
    }

    @ParameterizedTest
    @ValueSource(ints = {100, 4096, 10_001})
    void concurrentDirectWritersOfAnyAlignmentLoseNothing(int piece) throws IOException {
        byte[] bytes = Fixtures.randomBytes(50 * piece + 13, piece);
        ByteBuffer source = Fixtures.direct(bytes);
        ParallelFile file = open("a", READ_WRITE.and(CREATE), "direct_read", "true", "direct_write", "true");

        Flux.range(0, 51)
                .map(i -> i * piece)
                .flatMap(at -> file.write(at, source.slice(at, Math.min(piece, bytes.length - at))))
                .blockLast();
        ByteBuffer target = ByteBuffer.allocateDirect(bytes.length + 100);
        file.read(3, target.position(1)).block();

        assertThat(target.flip().position(1)).isEqualTo(source.slice(3, bytes.length - 3));
        assertThat(Fixtures.joined(file.stream())).isEqualTo(bytes);
        assertThat(content("a")).isEqualTo(bytes);
    }
}
