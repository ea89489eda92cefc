package io.hintio.provider;

import static io.hintio.provider.Comparing.same;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.file.StandardCopyOption.COPY_ATTRIBUTES;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.SYNC;
import static java.nio.file.StandardOpenOption.WRITE;
import static org.assertj.core.api.Assertions.assertThat;

import io.hintio.HintIO;
import io.hintio.testing.ChildJvm;
import io.hintio.testing.Eventually;
import io.hintio.testing.Machine;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.AsynchronousFileChannel;
import java.nio.channels.CompletionHandler;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributeView;
import java.nio.file.attribute.DosFileAttributeView;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFileAttributeView;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Files and options that the random calls of {@link DifferentialTest} never meet. */
class RareUsesTest {
    @TempDir
    Path scratch;

    @ParameterizedTest
    @ValueSource(ints = {01600, 02700, 06750})
    void aCopyOfAFileWithSpecialBitsAdmitsNobodyNew(int mode) throws Exception {
        Comparing.Scenario copying = directory -> {
            Path source = Files.writeString(directory.resolve("source"), "secret");
            Files.setAttribute(source, "unix:mode", mode);
            return Files.getAttribute(Files.copy(source, directory.resolve("copy")), "unix:mode");
        };

        assertThat((int) same("posix", scratch, copying) & 0777).isEqualTo(mode & 0777);
        same("nio", scratch, directory -> (int) copying.play(directory) & 0777);
    }

    @ParameterizedTest
    @ValueSource(ints = {01700, 03750, 06750})
    void aPlainCopyOfADirectoryKeepsNoSetIdBit(int mode) throws Exception {
        Comparing.Scenario copying = directory -> {
            Path source = Files.createDirectory(directory.resolve("source"));
            Files.setAttribute(source, "unix:mode", mode);
            return Files.getAttribute(Files.copy(source, directory.resolve("copy")), "unix:mode");
        };

        assertThat((int) same("posix", scratch, copying) & 07000).isEqualTo(mode & 01000);
    }

    @Test
    void aDeletedFileIsCopiedThroughItsDescriptorWithItsAttributes() throws Exception {
        Object seen = same("posix", scratch, directory -> {
            Path source = Files.writeString(directory.resolve("source"), "text");
            Files.setPosixFilePermissions(source, PosixFilePermissions.fromString("rwx------"));
            try (FileChannel holder = FileChannel.open(source)) {
                Path descriptor = descriptorOf(source.toRealPath());
                Files.delete(source);
                Path copy = Files.copy(descriptor, directory.resolve("copy"), COPY_ATTRIBUTES);
                return List.of(holder.size(), Files.readString(copy), Files.getAttribute(copy, "unix:mode"));
            }
        });

        assertThat(seen).isEqualTo(List.of(4L, "text", 0100700));
    }

    private static Path descriptorOf(Path file) throws IOException {
        try (Stream<Path> descriptors = Files.list(file.resolve("/proc/self/fd"))) {
            return descriptors
                    .filter(link -> Providers.outcome(() -> Files.readSymbolicLink(link))
                            .equals(file.toString()))
                    .findFirst()
                    .orElseThrow();
        }
    }

    @Test
    void aChannelThatSyncsReadsNothingAhead() throws Exception {
        Object seen = same("posix", Providers.BUFFERING, scratch, directory -> {
            Path file = Files.writeString(directory.resolve("file"), "old");
            try (FileChannel channel = FileChannel.open(file, READ, WRITE, SYNC)) {
                channel.read(ByteBuffer.allocate(1));
                Files.writeString(HintPaths.unwrap(file), "new");
                ByteBuffer rest = ByteBuffer.allocate(2);
                channel.read(rest);
                return US_ASCII.decode(rest.flip()).toString();
            }
        });

        assertThat(seen).isEqualTo("ew");
    }

    @ParameterizedTest
    @ValueSource(classes = {BasicFileAttributeView.class, PosixFileAttributeView.class, DosFileAttributeView.class})
    void aViewKnowsOfBytesThatWereGatheredAfterItWasMade(Class<? extends BasicFileAttributeView> type)
            throws Exception {
        FileTime past = FileTime.fromMillis(1_000_000);

        Object seen = same("posix", Providers.BUFFERING, scratch, directory -> {
            Path file = directory.resolve("file");
            BasicFileAttributeView view = Files.getFileAttributeView(file, type);
            long size;
            try (FileChannel channel = FileChannel.open(file, CREATE_NEW, WRITE)) {
                channel.write(US_ASCII.encode("one"));
                channel.write(US_ASCII.encode("two"));
                size = view.readAttributes().size();
                channel.write(US_ASCII.encode("three"));
                view.setTimes(past, null, null);
            }
            return List.of(size, Files.getLastModifiedTime(file));
        });

        assertThat(seen).isEqualTo(List.of(6L, past));
    }

    @Test
    void eachFlagOfTheDosViewIsSetAlone() throws Exception {
        same("posix", scratch, directory -> {
            Path file = Files.createFile(directory.resolve("file"));
            DosFileAttributeView view = Files.getFileAttributeView(file, DosFileAttributeView.class);
            Callable<Object> flags = () -> Files.readAttributes(file, "dos:readonly,hidden,system,archive");
            view.setReadOnly(true);
            Object first = flags.call();
            view.setHidden(true);
            Object second = flags.call();
            view.setSystem(true);
            Object third = flags.call();
            view.setArchive(true);
            return List.of(view.name(), first, second, third, flags.call());
        });
    }

    @Test
    void aHandlerIsCalledAlthoughItsExecutorHasShutDown() throws IOException {
        Path file = Files.writeString(scratch.resolve("file"), "text");
        ExecutorService executor = Executors.newSingleThreadExecutor();
        CompletableFuture<Integer> told = new CompletableFuture<>();
        try (HintIO io = Providers.on("posix");
                AsynchronousFileChannel channel =
                        AsynchronousFileChannel.open(HintPaths.wrap(file, io), Set.of(READ), executor)) {
            executor.shutdown();

            channel.read(ByteBuffer.allocate(9), 0, told, new CompletionHandler<>() {
                @Override
                public void completed(Integer count, CompletableFuture<Integer> result) {
                    result.complete(count);
                }

                @Override
                public void failed(Throwable failure, CompletableFuture<Integer> result) {
                    result.completeExceptionally(failure);
                }
            });

            assertThat(told).succeedsWithin(Eventually.PATIENCE).isEqualTo(4);
        }
    }

    @Test
    void aFileThatWasCreatedReadOnlyCanBeMapped() {
        Machine.requireProgram("setpriv");
        boolean root = System.getProperty("user.name").equals("root");

        String out = ChildJvm.of(MappingReadOnly.class)
                .launcher(root ? List.of("setpriv", "--bounding-set=-all", "--inh-caps=-all") : List.of())
                .args(scratch.resolve("file").toString())
                .run()
                .succeeded()
                .out();

        assertThat(out).isEqualTo("text");
    }

    static final class MappingReadOnly {
        public static void main(String[] arguments) throws IOException {
            try (HintIO io = HintIO.create();
                    FileChannel channel = FileChannel.open(
                            HintPaths.wrap(Path.of(arguments[0]), io),
                            Set.of(CREATE_NEW, READ, WRITE),
                            PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("r--r--r--")))) {
                channel.write(US_ASCII.encode("text"));
                System.out.print(US_ASCII.decode(channel.map(FileChannel.MapMode.READ_ONLY, 0, 4)));
            }
        }
    }
}
