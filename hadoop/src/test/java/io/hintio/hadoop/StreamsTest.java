package io.hintio.hadoop;

import static io.hintio.testing.DriverCall.Kind.CLOSE;
import static io.hintio.testing.DriverCall.Kind.READ;
import static io.hintio.testing.DriverCall.Kind.SYNC;
import static io.hintio.testing.DriverCall.Kind.WRITE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.hintio.core.Errno;
import io.hintio.testing.Child;
import io.hintio.testing.DriverCall;
import io.hintio.testing.Effort;
import io.hintio.testing.Eventually;
import io.hintio.testing.Fault;
import io.hintio.testing.Fixtures;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.apache.hadoop.fs.CreateFlag;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.util.LambdaUtils;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

class StreamsTest extends FileSystemFixture {
    /** For the tests that count the calls on the data. */
    private FileSystem unsummed() throws IOException {
        return configured("fs.hintio.checksums", "none");
    }

    @ParameterizedTest
    @CsvSource({"0, 4M", "1, 1", "70000, 4M", "70000, 1000", "3000000, 4M", "3000000, 100k"})
    void everyKindOfReadAgreesWithTheFile(int size, String buffer) throws IOException {
        byte[] content = given("file", size);
        Random random = new Random(Effort.SEED);
        try (FileSystem configured = configured("fs.hintio.hint.ind_rd_buffer_size", buffer);
                FSDataInputStream in = configured.open(path("file"))) {
            int position = 0;
            for (int step = 0; step < 400; step++) {
                String where = "seed " + Effort.SEED + ", step " + step;
                int length = 1 + random.nextInt(1 << random.nextInt(19));
                int left = Math.min(length, size - position);
                int elsewhere = random.nextInt(size + 1);
                switch (random.nextInt(12)) {
                    case 0 -> in.seek(position = elsewhere);
                    case 1 -> {
                        assertThat(in.skip(length)).as(where).isEqualTo(left);
                        position += left;
                    }
                    case 2 -> {
                        ByteBuffer target = ByteBuffer.allocate(Math.min(length, size - elsewhere));
                        in.readFully(elsewhere, target);
                        assertThat(target.flip())
                                .as(where)
                                .isEqualTo(ByteBuffer.wrap(content, elsewhere, target.limit()));
                    }
                    case 3 -> assertThat(in.read()).as(where).isEqualTo(left == 0 ? -1 : content[position++] & 0xFF);
                    case 4 -> in.unbuffer();
                    default -> {
                        ByteBuffer target =
                                random.nextBoolean() ? ByteBuffer.allocate(length) : ByteBuffer.allocateDirect(length);
                        assertThat(in.read(target)).as(where).isEqualTo(left == 0 ? -1 : left);
                        assertThat(target.flip()).as(where).isEqualTo(ByteBuffer.wrap(content, position, left));
                        position += left;
                    }
                }
                assertThat(in.getPos()).as(where).isEqualTo(position);
            }
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"1000", "64k", "4M"})
    void writesOfAnySizeAndFlushesKeepEveryByteInOrder(String buffer) throws IOException {
        byte[] content = Fixtures.randomBytes(1 << 20, Effort.SEED);
        Random random = new Random(Effort.SEED);
        try (FSDataOutputStream out =
                configured("fs.hintio.hint.ind_wr_buffer_size", buffer).create(path("file"))) {
            for (int at = 0; at < content.length; ) {
                out.write(content[at++]);
                int length = Math.min(content.length - at, random.nextInt(1 << random.nextInt(18)));
                out.write(content, at, length);
                at += length;
                if (random.nextInt(10) == 0) {
                    out.flush();
                    assertThat(Files.size(directory.resolve("file")))
                            .as("seed %d", Effort.SEED)
                            .isEqualTo(at);
                }
            }
        }
        assertThat(directory.resolve("file")).as("seed %d", Effort.SEED).hasBinaryContent(content);
        List<DriverCall> writes = driver.calls(WRITE);
        assertThat(IntStream.range(1, writes.size()))
                .allMatch(i -> writes.get(i - 1).endedBefore(writes.get(i)));
    }

    @Test
    void smallWritesBecomeLargeOnes() throws IOException {
        try (OutputStream out = unsummed().create(path("file"))) {
            for (int i = 0; i < 4096; i++) {
                out.write(new byte[512]);
            }
        }
        assertThat(driver.calls(WRITE)).hasSize(4);
    }

    @Test
    void aSecondReaderSeesWhatWasFlushedAndCanFollowTheFile() throws IOException {
        try (FSDataOutputStream out = fs.create(path("log"))) {
            out.write(new byte[100]);
            out.hflush();
            try (FSDataInputStream in = fs.open(path("log"))) {
                assertThat(in.readAllBytes()).hasSize(100);
                out.write(new byte[7]);
                out.hflush();
                assertThat(in.readAllBytes()).hasSize(7);
            }
        }
        assertThat(driver.calls(SYNC)).isEmpty();
    }

    @Test
    void hsyncAndACloseWithSyncBlockReachTheStorageAfterTheData() throws IOException {
        EnumSet<CreateFlag> flags = EnumSet.of(CreateFlag.CREATE, CreateFlag.SYNC_BLOCK);
        try (FSDataOutputStream out =
                unsummed().create(path("checkpoint"), null, flags, 4096, (short) 1, 1 << 20, null)) {
            out.write(new byte[100]);
            out.hsync();
            assertThat(driver.calls(WRITE, SYNC)).extracting(DriverCall::kind).containsExactly(WRITE, SYNC);
            out.write(1);
        }
        assertThat(driver.calls(WRITE, SYNC)).extracting(DriverCall::kind).containsExactly(WRITE, SYNC, WRITE, SYNC);
    }

    @Test
    void aWriteThatFailedBehindTheCallerFailsLaterCallsAndTheClose() throws IOException {
        driver.on(WRITE).nth(1).fail(Errno.ENOSPC);
        FSDataOutputStream out = fs.create(path("file"));

        assertThatThrownBy(() -> out.write(new byte[2 << 20]))
                .isInstanceOf(IOException.class)
                .hasMessageContaining("ENOSPC");
        assertThatThrownBy(() -> out.write(1)).hasMessageContaining("ENOSPC");
        assertThatThrownBy(out::close).hasMessageContaining("ENOSPC");
        assertThat(directory.resolve("file")).hasContent("");
        assertThat(io.stats().openFiles()).isZero();
    }

    @Test
    void aQuotaErrorAtCloseIsReported() throws IOException {
        driver.on(CLOSE).fail(Errno.EDQUOT);

        assertThatThrownBy(() -> write(fs, path("file"), "data"))
                .isInstanceOf(IOException.class)
                .hasMessageContaining("EDQUOT");
    }

    @Test
    void aFailedReadCanBeRepeated() throws IOException {
        byte[] content = given("file", 2 << 20);
        driver.on(READ).nth(3).fail(Errno.EIO);
        try (FSDataInputStream in = fs.open(path("file"))) {
            assertThatThrownBy(in::readAllBytes).isInstanceOf(IOException.class).hasMessageContaining("EIO");

            int reached = (int) in.getPos();
            assertThat(in.readAllBytes()).isEqualTo(Arrays.copyOfRange(content, reached, content.length));
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"read", "positioned read", "readFully"})
    void aReadThatFailsHalfWayHasMovedNeitherTheBufferNorTheStream(String call) throws Throwable {
        byte[] content = given("file", 9 << 20);
        ByteBuffer target = ByteBuffer.allocate(content.length);
        try (FSDataInputStream in = fs.open(path("file"))) {
            in.read(target.limit(100));
            target.limit(content.length);
            ThrowingCallable rest = switch (call) {
                case "read" -> () -> in.read(target);
                case "positioned read" -> () -> in.read(100, target);
                default -> () -> in.readFully(100, target);
            };
            driver.on(READ).nth(2).fail(Errno.EIO);

            assertThatThrownBy(rest).hasMessageContaining("EIO");
            assertThat(target.position()).isEqualTo(100);
            assertThat(in.getPos()).isEqualTo(100);
            rest.call();
        }
        assertThat(target.array()).isEqualTo(content);
    }

    @Test
    void anInterruptedTaskKeepsItsBufferUntilTheReadEndsAndLeaksNothing() throws Exception {
        byte[] content = given("file", 2 << 20);
        byte[] target = new byte[content.length];
        Fault stall = driver.on(READ).hold();
        CompletableFuture<Boolean> interruptedAtEnd = new CompletableFuture<>();
        Thread task = new Thread(() -> {
            try (FSDataInputStream in = fs.open(path("file"))) {
                in.readFully(0, target);
                interruptedAtEnd.complete(Thread.currentThread().isInterrupted());
            } catch (IOException e) {
                interruptedAtEnd.completeExceptionally(e);
            }
        });
        task.start();
        stall.awaitHits(1);

        task.interrupt();
        assertThat(Eventually.within(Duration.ofMillis(100), interruptedAtEnd::isDone))
                .isFalse();
        stall.release();

        assertThat(interruptedAtEnd.join()).isTrue();
        assertThat(target).isEqualTo(content);
        Eventually.until("the close", () -> io.stats().openFiles() == 0);
    }

    @Test
    void aReadersCloseReturnsOnlyWhenTheDescriptorIsClosed() throws IOException {
        given("file", 10);
        driver.on(CLOSE).delay(Duration.ofMillis(200));

        fs.open(path("file")).close();

        assertThat(io.stats().openFiles()).isZero();
    }

    @Test
    void appendersKeepEachOthersBytes() throws IOException {
        write(fs, path("log"), "0");

        try (FSDataOutputStream first = fs.append(path("log"));
                FSDataOutputStream second = fs.getRaw().append(path("log"))) {
            first.writeBytes("xx");
            first.hflush();
            second.writeBytes("yy");
            second.hflush();
            Files.writeString(directory.resolve("log"), "z", StandardOpenOption.APPEND);
            first.writeBytes("x");
        }

        assertThat(directory.resolve("log")).hasContent("0xxyyzx");
    }

    @Test
    void aPipeIsReadToItsEndAndWrittenInOrder() throws IOException {
        byte[] content = Fixtures.randomBytes(3_000_000, 1);
        Child.of("mkfifo", "-m", "600", directory.resolve("pipe").toString())
                .run()
                .succeeded();
        CompletableFuture<Object> sent =
                CompletableFuture.supplyAsync(() -> LambdaUtils.eval(new CompletableFuture<>(), () -> {
                            try (OutputStream out = fs.create(path("pipe"))) {
                                out.write(content);
                            }
                            return "";
                        })
                        .join());

        try (FSDataInputStream in = fs.open(path("pipe"))) {
            in.skipNBytes(100_000);
            assertThat(in.readAllBytes()).isEqualTo(Arrays.copyOfRange(content, 100_000, content.length));
        }
        sent.join();
    }

    @Test
    void aFileThatReportsNoSizeIsReadWhole() throws IOException {
        assertThat(text(fs, new Path("/proc/version")))
                .isEqualTo(Files.readString(java.nio.file.Path.of("/proc/version")));
    }

    @Test
    void aStatusThatIsOutOfDateHidesNoByte() throws IOException {
        write(fs, path("file"), "old");
        FileStatus old = fs.getFileStatus(path("file"));
        write(fs, path("file"), "longer now");

        try (FSDataInputStream in =
                fs.openFile(path("file")).withFileStatus(old).build().join()) {
            assertThat(in.readAllBytes()).hasSize(10);
        }
    }

    @Test
    void aStreamThatIsDroppedGivesItsFileBack() throws IOException {
        given("file", 10);
        fs.open(path("file"));
        fs.create(path("other"));

        Eventually.until("the collector to close both", () -> {
            System.gc();
            return io.stats().openFiles() == 0;
        });
    }

    @Test
    void anEventLoopIsNotBlocked() {
        Mono<Boolean> onLoop =
                Mono.fromCallable(() -> fs.create(path("file")) != null).subscribeOn(Schedulers.single());

        assertThatThrownBy(onLoop::block).hasMessageContaining("would block this event loop");
        assertThat(directory.toFile().list()).isEmpty();
    }
}
