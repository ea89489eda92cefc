package io.hintio.provider;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardCopyOption.COPY_ATTRIBUTES;
import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.DSYNC;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;
import static java.nio.file.StandardWatchEventKinds.ENTRY_CREATE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.management.ThreadMXBean;
import io.hintio.HintIO;
import io.hintio.core.Errno;
import io.hintio.core.HintIOException;
import io.hintio.core.Info;
import io.hintio.testing.DriverCall;
import io.hintio.testing.DriverCall.Kind;
import io.hintio.testing.Fault;
import io.hintio.testing.FaultyDriver;
import io.hintio.testing.Fixtures;
import io.hintio.testing.Tmpfs;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.lang.management.ManagementFactory;
import java.nio.ByteBuffer;
import java.nio.MappedByteBuffer;
import java.nio.channels.AsynchronousFileChannel;
import java.nio.channels.ClosedByInterruptException;
import java.nio.channels.CompletionHandler;
import java.nio.channels.FileChannel;
import java.nio.channels.Pipe;
import java.nio.file.AtomicMoveNotSupportedException;
import java.nio.file.ClosedFileSystemException;
import java.nio.file.DirectoryNotEmptyException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.nio.file.ProviderMismatchException;
import java.nio.file.WatchKey;
import java.nio.file.WatchService;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a comparison with the default provider cannot show: hints, the calls that reach storage, and faults. */
class ProviderTest {
    private static final OpenOption BUFFERING = HintPaths.hints(Info.of("hintio_buffering", "enable"));

    private final FaultyDriver driver = FaultyDriver.over("nio");
    private final HintIO io = driver.builder().build();

    @TempDir
    Path directory;

    private Path root;
    private Path file;

    @BeforeEach
    void wrap() {
        root = HintPaths.wrap(directory, io);
        file = root.resolve("file");
    }

    @AfterEach
    void close() {
        driver.heal();
        io.close();
    }

    @Test
    void anOptionsHintsBeatThoseOfThePathWhichDerivedPathsKeep() throws IOException {
        Path hinted = HintPaths.wrap(directory, io, Info.of("file_perm", "0600"));

        Files.writeString(hinted.resolve("a"), "x");
        Files.writeString(hinted.resolve("b"), "x", HintPaths.hints(Info.of("file_perm", "0700")));

        assertThat(permissions("a")).isEqualTo("rw-------");
        assertThat(permissions("b")).isEqualTo("rwx------");
        assertThat(hinted).isNotEqualTo(root);
        assertThat(HintPaths.wrap(directory, io)).isEqualTo(root).hasSameHashCodeAs(root);
        assertThat(HintPaths.unwrap(hinted)).isEqualTo(directory);
    }

    @Test
    void temporaryFilesAndDirectoriesArePrivate() throws IOException {
        assertThat(permissions(Files.createTempFile(root, "a", null).toString()))
                .isEqualTo("rw-------");
        assertThat(permissions(Files.createTempDirectory(root, "a").toString())).isEqualTo("rwx------");
    }

    @Test
    void aCopyFromAPlainPathLetsNobodyIn() throws IOException {
        Files.copy(Files.createTempFile(directory, "secret", null), file);
        Files.copy(Files.createTempDirectory(directory, "secrets"), root.resolve("copied"));

        assertThat(permissions("file")).isEqualTo("rw-------");
        assertThat(permissions("copied")).isEqualTo("rwx------");
    }

    @Test
    void aMoveFromAPlainPathLetsNobodyIn() throws IOException {
        Files.move(Files.createTempFile(directory, "secret", null), file);
        Files.move(Files.createTempDirectory(directory, "secrets"), root.resolve("moved"));

        assertThat(permissions("file")).isEqualTo("rw-------");
        assertThat(permissions("moved")).isEqualTo("rwx------");
    }

    @Test
    void theTimeOfCreationIsTheDefaultProviders() throws IOException {
        Files.setLastModifiedTime(Files.createFile(file), FileTime.fromMillis(5000));

        assertThat(Files.getAttribute(file, "creationTime"))
                .isEqualTo(Files.getAttribute(directory.resolve("file"), "creationTime"));
    }

    @Test
    void pathsOfTheDefaultProviderAreForeign() {
        assertThatThrownBy(() -> root.resolve(Path.of("x"))).isInstanceOf(ProviderMismatchException.class);
        assertThat(root.startsWith(directory)).isFalse();
        assertThat(root).isNotEqualTo(directory).hasToString(directory.toString());
    }

    @Test
    void eachCallReachesTheStorageOnceByDefault() throws IOException {
        try (FileChannel channel = FileChannel.open(file, READ, WRITE, CREATE)) {
            channel.write(ByteBuffer.allocate(1));
            channel.write(ByteBuffer.allocate(9 << 20));
            channel.read(ByteBuffer.allocate(1), 0);
            channel.read(ByteBuffer.allocate(100), (9 << 20) - 10);
        }

        assertThat(driver.calls(Kind.WRITE)).hasSize(2);
        assertThat(driver.calls(Kind.READ)).hasSize(2);
    }

    @ParameterizedTest
    @ValueSource(strings = {"automatic", "enable"})
    void aReadThatFailsHalfWayLosesNoByte(String buffering) throws IOException {
        byte[] bytes = Fixtures.randomBytes(9 << 20, 3);
        Files.write(directory.resolve("file"), bytes);
        ByteBuffer read = ByteBuffer.allocate(bytes.length);
        try (FileChannel channel =
                FileChannel.open(file, READ, HintPaths.hints(Info.of("hintio_buffering", buffering)))) {
            channel.read(read.limit(100));
            driver.on(Kind.READ).nth(2).fail(Errno.EIO);
            int count = channel.read(read.limit(bytes.length));
            assertThat(channel.position()).isEqualTo(100 + count).isEqualTo(read.position());

            driver.on(Kind.READ).fail(Errno.EIO);
            assertThatThrownBy(() -> channel.read(read)).hasMessageContaining("EIO");
            driver.heal();
            channel.read(read);
        }

        assertThat(read.array()).isEqualTo(bytes);
    }

    @Test
    void aMoveRefusesToPublishAFileThatHasLostGatheredBytes() throws IOException {
        OutputStream out = Files.newOutputStream(file, BUFFERING);
        out.write(1);
        driver.on(Kind.WRITE).fail(Errno.ENOSPC);

        assertThatThrownBy(() -> Files.move(file, root.resolve("published"))).hasMessageContaining("No space");
        assertThat(Files.move(Files.createFile(root.resolve("other")), root.resolve("moved")))
                .exists();
        assertThat(directory.resolve("published")).doesNotExist();
        assertThatThrownBy(out::close).hasMessageContaining("No space");
    }

    @Test
    void aMappedFileIsNotReadAheadUnderTheHint() throws IOException {
        Files.write(directory.resolve("file"), new byte[4 << 20]);
        try (FileChannel channel = FileChannel.open(file, READ, BUFFERING)) {
            channel.map(FileChannel.MapMode.READ_ONLY, 0, 4096);
            for (int n = 0; n < 100; n++) {
                channel.read(ByteBuffer.allocate(40));
            }
        }

        assertThat(io.stats().reads().movedBytes()).isEqualTo(4000);
    }

    @Test
    void underTheHintSmallWritesAreGatheredUntilAFlushAndSmallReadsShareCalls() throws IOException {
        byte[] bytes = Fixtures.randomBytes(200_000, 1);
        try (OutputStream out = Files.newOutputStream(file, BUFFERING)) {
            for (byte next : bytes) {
                out.write(next);
            }
            out.flush();
            assertThat(directory.resolve("file")).hasBinaryContent(bytes);
        }
        try (InputStream in = Files.newInputStream(file, BUFFERING)) {
            for (byte next : bytes) {
                assertThat((byte) in.read()).isEqualTo(next);
            }
        }

        assertThat(driver.calls(Kind.WRITE)).hasSizeBetween(1, 20);
        assertThat(driver.calls(Kind.READ)).hasSizeBetween(1, 20);
    }

    @Test
    void aReaderAtTheEndSeesWhatAnotherProgramAppends() throws IOException {
        Files.writeString(directory.resolve("file"), "a");
        try (InputStream in = Files.newInputStream(file)) {
            assertThat(in.readAllBytes()).hasSize(1);
            Files.writeString(directory.resolve("file"), "ab");
            assertThat(in.read()).isEqualTo('b');
        }
    }

    @Test
    void aPositionalReadDoesNotWaitForAnother() throws Exception {
        Files.write(file, new byte[8 << 20]);
        ExecutorService thread = Executors.newSingleThreadExecutor();
        try (FileChannel channel = FileChannel.open(file)) {
            Fault held = driver.on(Kind.READ).nth(1).hold();
            Future<Integer> first = thread.submit(() -> channel.read(ByteBuffer.allocate(10), 6 << 20));
            held.awaitHits(1);

            assertThat(channel.read(ByteBuffer.allocate(10), 2 << 20)).isEqualTo(10);
            held.release();
            assertThat(first.get()).isEqualTo(10);
        } finally {
            thread.shutdown();
        }
    }

    @Test
    void aGatheredWriteThatFailsIsReportedByItsOwnChannel() throws IOException {
        OutputStream out = Files.newOutputStream(file, BUFFERING);
        driver.on(Kind.WRITE).fail(Errno.ENOSPC);
        out.write(1);

        assertThat(Files.size(file)).isZero();
        assertThatThrownBy(out::close)
                .isInstanceOf(IOException.class)
                .hasMessageContainingAll("No space left on device", file.toString())
                .hasCauseInstanceOf(HintIOException.class);
    }

    @Test
    void dsyncAndForceReachTheStorage() throws IOException {
        try (FileChannel channel = FileChannel.open(file, WRITE, CREATE, DSYNC)) {
            channel.write(ByteBuffer.allocate(1));
            assertThat(driver.calls(Kind.WRITE, Kind.SYNC)).hasSize(2);
        }
        try (FileChannel channel = FileChannel.open(file, WRITE)) {
            channel.write(ByteBuffer.allocate(1));
            channel.force(false);
            assertThat(driver.calls(Kind.WRITE, Kind.SYNC)).hasSize(4);
        }
    }

    @Test
    void aMappingAndItsChannelSeeEachOtherThoughTheNameIsGone() throws IOException {
        try (FileChannel channel = FileChannel.open(file, READ, WRITE, CREATE, DELETE_ON_CLOSE)) {
            Files.writeString(file, "another file");
            channel.write(ByteBuffer.wrap(new byte[] {1, 2, 3}));
            MappedByteBuffer mapped = channel.map(FileChannel.MapMode.READ_WRITE, 0, 3);
            ByteBuffer read = ByteBuffer.allocate(3);

            channel.position(0).read(read.limit(1));
            mapped.put(1, (byte) 20);
            channel.read(read.limit(3));
            channel.write(ByteBuffer.wrap(new byte[] {30}), 2);

            assertThat(read.array()).containsExactly(1, 20, 3);
            assertThat(mapped.get(2)).isEqualTo((byte) 30);
        }
        assertThat(directory.resolve("file")).hasContent("another file");
    }

    @Test
    void anInterruptClosesAChannelWithoutLosingItsBytesAndLeavesAStreamAlone() throws IOException {
        try (FileChannel channel = FileChannel.open(file, WRITE, CREATE)) {
            channel.write(ByteBuffer.wrap(new byte[] {5}));
            Thread.currentThread().interrupt();

            assertThatThrownBy(() -> channel.write(ByteBuffer.allocate(1)))
                    .isInstanceOf(ClosedByInterruptException.class);
            assertThat(channel.isOpen()).isFalse();
            try (InputStream in = Files.newInputStream(file);
                    Stream<Path> entries = Files.list(root)) {
                assertThat(in.readAllBytes()).containsExactly(5);
                assertThat(entries).containsExactly(file);
            }
        } finally {
            assertThat(Thread.interrupted()).isTrue();
        }
    }

    @Test
    void aTransferToASlowReaderReadsTheFileLittleMoreThanOnce() throws IOException {
        byte[] bytes = Fixtures.randomBytes(2 << 20, 3);
        Files.write(directory.resolve("file"), bytes);
        ByteBuffer received = ByteBuffer.allocate(bytes.length);
        Pipe pipe = Pipe.open();
        try (FileChannel channel = FileChannel.open(file);
                Pipe.SinkChannel sink = pipe.sink();
                Pipe.SourceChannel source = pipe.source()) {
            sink.configureBlocking(false);
            for (long sent = 0; received.position() < bytes.length; ) {
                sent += channel.transferTo(sent, Long.MAX_VALUE, sink);
                source.read(received.limit(Math.min(received.position() + 4096, bytes.length)));
            }
        }

        assertThat(received.flip()).isEqualTo(ByteBuffer.wrap(bytes));
        assertThat(driver.calls(DriverCall.Kind.READ).stream()
                        .mapToLong(DriverCall::result)
                        .sum())
                .isLessThan(3L * bytes.length);
    }

    @Test
    void scatteringReadsOfFewBytesIntoLargeBuffersAllocateLittle() throws IOException {
        Files.writeString(file, "header and body");
        ByteBuffer[] parts = {ByteBuffer.allocate(6), ByteBuffer.allocate(2 << 20)};
        ThreadMXBean threads = ManagementFactory.getPlatformMXBean(ThreadMXBean.class);
        long before = threads.getCurrentThreadAllocatedBytes();
        try (FileChannel channel = FileChannel.open(file)) {
            for (int round = 0; round < 200; round++) {
                parts[0].clear();
                parts[1].clear();
                assertThat(channel.position(0).read(parts)).isEqualTo(15);
            }
        }

        assertThat(threads.getCurrentThreadAllocatedBytes() - before).isLessThan(50L << 20);
    }

    @Test
    void transfersGoBetweenTheTwoProvidersInBothDirections() throws IOException {
        byte[] bytes = Fixtures.randomBytes(1_000_000, 2);
        Path plain = Files.write(directory.resolve("plain"), bytes);
        try (FileChannel ours = FileChannel.open(file, READ, WRITE, CREATE);
                FileChannel theirs = FileChannel.open(plain, READ, WRITE)) {
            assertThat(ours.transferFrom(theirs, 0, Long.MAX_VALUE)).isEqualTo(bytes.length);
            assertThat(ours.transferTo(0, Long.MAX_VALUE, theirs.truncate(0))).isEqualTo(bytes.length);
            assertThat(ours.transferFrom(ours, bytes.length, Long.MAX_VALUE)).isEqualTo(bytes.length);
        }
        assertThat(plain).hasBinaryContent(bytes);
        assertThat(Files.copy(file, directory.resolve("copy"))).hasSize(2L * bytes.length);
    }

    @Test
    void asynchronousWritesAreInFlightTogetherAndHandlersRunOnTheExecutor() throws Exception {
        ExecutorService executor = Executors.newSingleThreadExecutor(task -> new Thread(task, "mine"));
        try (AsynchronousFileChannel channel = AsynchronousFileChannel.open(file, Set.of(WRITE, CREATE), executor)) {
            Fault held = driver.on(Kind.WRITE).hold();
            List<CompletableFuture<String>> outcomes =
                    IntStream.range(0, 8).mapToObj(n -> write(channel, n)).toList();
            held.awaitHits(8).release();
            assertThat(outcomes).map(CompletableFuture::join).containsOnly("1 on mine");

            driver.heal();
            driver.on(Kind.WRITE).fail(Errno.EIO);
            assertThat(write(channel, 0).join()).isEqualTo("IOException on mine");
        } finally {
            executor.shutdown();
        }
    }

    private static CompletableFuture<String> write(AsynchronousFileChannel channel, long position) {
        CompletableFuture<String> outcome = new CompletableFuture<>();
        channel.write(ByteBuffer.allocate(1), position, " on ", new CompletionHandler<>() {
            @Override
            public void completed(Integer count, String on) {
                outcome.complete(count + on + Thread.currentThread().getName());
            }

            @Override
            public void failed(Throwable failure, String on) {
                outcome.complete(failure.getClass().getSimpleName()
                        + on
                        + Thread.currentThread().getName());
            }
        });
        return outcome;
    }

    @Test
    void aLargeDirectoryIsListedWholeOrLeftHalfWay() throws IOException {
        Path first = Files.createFile(directory.resolve("0"));
        for (int n = 1; n < 6144; n++) {
            Files.createLink(directory.resolve(Integer.toString(n)), first);
        }

        try (Stream<Path> entries = Files.list(root)) {
            assertThat(entries.distinct().count()).isEqualTo(6144);
        }
        DirectoryStream<Path> stream = Files.newDirectoryStream(root);
        Iterator<Path> entries = stream.iterator();
        assertThat(entries.next().getParent()).isEqualTo(root);
        assertThatThrownBy(stream::iterator).isInstanceOf(IllegalStateException.class);
        stream.close();
        assertThat(entries.hasNext()).isFalse();
    }

    @Test
    void aMoveToAnotherMountCopiesTheAttributesAndKeepsTheSourceIfItFails() throws IOException {
        try (Tmpfs small = Tmpfs.mount(directory, 1 << 20)) {
            Path there = HintPaths.wrap(small.resolve("there"), io);
            FileTime time = FileTime.fromMillis(1_000_000);
            Files.write(file, new byte[2 << 20]);

            assertThatThrownBy(() -> Files.move(file, there, ATOMIC_MOVE))
                    .isInstanceOf(AtomicMoveNotSupportedException.class);
            assertThatThrownBy(() -> Files.move(file, there)).hasMessageContaining("No space left");
            assertThat(small.path()).isEmptyDirectory();
            assertThat(Files.size(file)).isEqualTo(2 << 20);
            Files.createDirectories(root.resolve("full/entry"));
            assertThatThrownBy(() -> Files.move(root.resolve("full"), there))
                    .isInstanceOf(DirectoryNotEmptyException.class);

            Files.writeString(there, "old");
            Files.setLastModifiedTime(Files.writeString(file, "new"), time);
            Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rw-rw-rw-"));
            Files.move(file, there, REPLACE_EXISTING);

            assertThat(small.resolve("there")).hasContent("new");
            assertThat(Files.getLastModifiedTime(there)).isEqualTo(time);
            assertThat(Files.getPosixFilePermissions(there)).hasSize(6);
            assertThat(file).doesNotExist();
        }
    }

    @Test
    void aCopyKeepsTheOldTargetIfTheSourceCannotBeOpenedAndTakesUserAttributesAlong() throws IOException {
        Path target = Files.writeString(root.resolve("target"), "old");
        Files.setAttribute(Files.writeString(file, "new"), "user:origin", new byte[] {7});
        driver.on(Kind.OPEN).file("file").fail(Errno.EACCES);

        assertThatThrownBy(() -> Files.copy(file, target, REPLACE_EXISTING)).isInstanceOf(IOException.class);
        assertThat(directory.resolve("target")).hasContent("old");

        driver.heal();
        Files.copy(file, target, REPLACE_EXISTING, COPY_ATTRIBUTES);
        assertThat(Files.getAttribute(target, "user:origin")).isEqualTo(new byte[] {7});
    }

    @Test
    void aMoveToAPlainPathDoesNotReadAKeptDescriptor() throws IOException {
        Path plain = Files.writeString(directory.resolve("file"), "old");
        Path kept = HintPaths.wrap(plain, io, Info.of("hintio_keep_open", "1h"));
        assertThat(Files.readString(kept)).isEqualTo("old");
        Files.move(Files.writeString(directory.resolve("draft"), "new"), plain, ATOMIC_MOVE);

        assertThat(Files.move(kept, directory.resolve("moved"))).hasContent("new");
    }

    @Test
    void aWatchGivesTheProvidersPaths() throws Exception {
        try (WatchService watcher = root.getFileSystem().newWatchService()) {
            WatchKey registered = root.register(watcher, ENTRY_CREATE);
            Files.createFile(file);

            WatchKey key = watcher.take();

            assertThat(key).isEqualTo(registered);
            assertThat(((Path) key.watchable())
                            .resolve((Path) key.pollEvents().get(0).context()))
                    .isEqualTo(file);
        }
    }

    @Test
    void aClosedInstanceIsNotTakenForAMissingFile() {
        io.close();

        assertThatThrownBy(() -> Files.exists(root)).isInstanceOf(ClosedFileSystemException.class);
    }

    private String permissions(String name) throws IOException {
        return PosixFilePermissions.toString(Files.getPosixFilePermissions(directory.resolve(name)));
    }
}
