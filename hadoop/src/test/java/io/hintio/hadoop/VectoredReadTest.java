package io.hintio.hadoop;

import static io.hintio.testing.DriverCall.Kind.READ;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.hintio.core.Errno;
import io.hintio.testing.Fault;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FileRange;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.util.LambdaUtils;
import org.apache.parquet.bytes.HeapByteBufferAllocator;
import org.apache.parquet.bytes.TrackingByteBufferAllocator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class VectoredReadTest extends FileSystemFixture {
    private static final int LARGE = 12 << 20;
    private static final int FAR = 5 << 20;

    private final List<ByteBuffer> allocated = new CopyOnWriteArrayList<>();
    private final List<ByteBuffer> released = new CopyOnWriteArrayList<>();

    @ParameterizedTest
    @ValueSource(ints = {100_000, LARGE})
    void nearRangesAreOneCallAndEachComesBackInItsOwnBuffer(int size) throws IOException {
        byte[] content = given("file", size);
        List<FileRange> ranges = ranges(3000, 0, 1500, 6000);

        try (FSDataInputStream in = fs.open(path("file"))) {
            in.readVectored(ranges, this::allocate, released::add);
            for (FileRange range : ranges) {
                ByteBuffer result = range.getData().join();
                assertThat(result.position()).isZero();
                assertThat(result).isEqualTo(ByteBuffer.wrap(content, (int) range.getOffset(), range.getLength()));
                assertThat(allocated).anyMatch(buffer -> buffer == result);
            }
        }
        assertThat(allocated).hasSameSizeAs(ranges);
        assertThat(released).isEmpty();
        // A small file on a local disk is read on the caller's thread, range by range.
        assertThat(driver.calls(READ)).hasSize(size == LARGE ? 1 : 4);
    }

    @Test
    void farRangesAreAllInFlightAtOnceAndACloseWaitsForThem() throws IOException {
        given("file", LARGE);
        Fault stall = driver.on(READ).hold();
        FSDataInputStream in = fs.open(path("file"));

        in.readVectored(ranges(0, FAR, 2 * FAR), this::allocate);
        stall.awaitHits(3);
        CompletableFuture.runAsync(stall::release, CompletableFuture.delayedExecutor(100, TimeUnit.MILLISECONDS));
        in.close();

        assertThat(io.stats().reads().movedBytes()).isEqualTo(3000);
    }

    @Test
    void aFailedRangeFailsTheFuturesAndReleasesEveryBuffer() throws IOException {
        given("file", LARGE);
        driver.on(READ).where(call -> call.offset() == FAR).fail(Errno.EIO);
        List<FileRange> ranges = ranges(0, FAR, 2 * FAR);

        try (FSDataInputStream in = fs.open(path("file"))) {
            in.readVectored(ranges, this::allocate, released::add);
            ranges.forEach(range -> assertThatThrownBy(range.getData()::join)
                    .hasCauseInstanceOf(IOException.class)
                    .hasMessageContaining("EIO"));
        }
        assertThat(released).hasSameSizeAs(allocated);
        assertThat(allocated).allMatch(made -> released.stream().anyMatch(given -> given == made));
    }

    @ParameterizedTest
    @ValueSource(ints = {100_000, LARGE})
    void onlyTheRangePastTheEndFails(int size) throws IOException {
        given("file", size);
        List<FileRange> ranges = ranges(0, size - 10);

        try (FSDataInputStream in = fs.open(path("file"))) {
            in.readVectored(ranges, this::allocate, released::add);
            assertThat(ranges.get(0).getData().join().remaining()).isEqualTo(1000);
            assertThatThrownBy(ranges.get(1).getData()::join).hasCauseInstanceOf(EOFException.class);
        }
        assertThat(released).hasSize(1).first().isSameAs(allocated.get(1));
    }

    @Test
    void anAllocatorThatRunsOutGetsItsBuffersBack() throws IOException {
        given("file", LARGE);
        IntFunction<ByteBuffer> onlyOne = size -> allocated.isEmpty() ? allocate(size) : ByteBuffer.allocate(-1);

        try (FSDataInputStream in = fs.open(path("file"))) {
            assertThrows(IllegalArgumentException.class, () -> in.readVectored(ranges(0, FAR), onlyOne, released::add));
        }
        assertThat(released).hasSize(1).first().isSameAs(allocated.get(0));
        assertThat(driver.calls(READ)).isEmpty();
    }

    @Test
    void whatIsChainedToAFutureMayReadAgain() throws IOException {
        byte[] content = given("file", LARGE);
        Fault stall = driver.on(READ).hold();
        List<FileRange> ranges = ranges(FAR);
        try (FSDataInputStream in = fs.open(path("file"))) {
            in.readVectored(ranges, this::allocate);
            CompletableFuture<Byte> first = ranges.get(0)
                    .getData()
                    .thenCompose(done -> LambdaUtils.eval(new CompletableFuture<>(), in::readByte));
            stall.release();

            assertThat(first.join()).isEqualTo(content[0]);
        }
    }

    @Test
    void anyNumberOfChainedCallsMayWaitForOtherReads() throws IOException {
        given("file", LARGE);
        Fault stall = driver.on(READ).hold();
        int readers = 40 * Runtime.getRuntime().availableProcessors();
        CountDownLatch allWaiting = new CountDownLatch(readers);
        List<CompletableFuture<?>> all = new ArrayList<>();

        try (FSDataInputStream in = fs.open(path("file"))) {
            for (int i = 0; i < readers; i++) {
                List<FileRange> ranges = ranges(0, FAR);
                in.readVectored(ranges, this::allocate);
                all.add(ranges.get(0)
                        .getData()
                        .thenCompose(first -> LambdaUtils.eval(new CompletableFuture<>(), () -> {
                            allWaiting.countDown();
                            allWaiting.await();
                            List<FileRange> more = ranges(2 * FAR);
                            in.readVectored(more, this::allocate);
                            return more.get(0).getData().join().remaining()
                                    + ranges.get(1).getData().join().remaining();
                        })));
            }
            stall.release();

            all.forEach(chained -> assertThat(chained.join()).isEqualTo(2000));
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {100, 20_000})
    void parquetReadsTheStockRowsAndLeaksNoBufferThatIsOurs(int rows) throws IOException {
        ParquetFiles.write(fs, path("table.parquet"), rows);

        Scan throughHintio = scan(fs);
        Scan throughHadoop = scan(stock().getRawFileSystem());

        assertThat(throughHintio.sum).isEqualTo(throughHadoop.sum).isEqualTo(ParquetFiles.expectedSum(rows));
        assertThat(throughHintio.leaked).isEqualTo(throughHadoop.leaked);
    }

    private record Scan(long sum, int leaked) {}

    private Scan scan(FileSystem through) throws IOException {
        Set<ByteBuffer> live = Collections.synchronizedSet(Collections.newSetFromMap(new IdentityHashMap<>()));
        HeapByteBufferAllocator counting = new HeapByteBufferAllocator() {
            @Override
            public ByteBuffer allocate(int size) {
                ByteBuffer buffer = super.allocate(size);
                live.add(buffer);
                return buffer;
            }

            @Override
            public void release(ByteBuffer buffer) {
                live.remove(buffer);
            }
        };
        // The tracker refuses the release of a buffer that it did not hand out.
        long sum = ParquetFiles.sum(through, path("table.parquet"), TrackingByteBufferAllocator.wrap(counting));
        return new Scan(sum, live.size());
    }

    /** Larger than asked for and not at position 0, as a pool may give it. */
    private ByteBuffer allocate(int size) {
        ByteBuffer buffer = (allocated.size() % 2 == 0
                        ? ByteBuffer.allocate(size + 9)
                        : ByteBuffer.allocateDirect(size + 9))
                .position(3);
        allocated.add(buffer);
        return buffer;
    }

    private static List<FileRange> ranges(int... offsets) {
        return IntStream.of(offsets)
                .mapToObj(offset -> FileRange.createFileRange(offset, 1000))
                .toList();
    }
}
