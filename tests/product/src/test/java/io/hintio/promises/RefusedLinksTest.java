package io.hintio.promises;

import static io.hintio.core.Mode.READ;
import static io.hintio.core.Mode.REPLACE;
import static io.hintio.core.Mode.WRITE;
import static io.hintio.testing.Fixtures.failureOf;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.hintio.HintIO;
import io.hintio.ParallelFile;
import io.hintio.core.FileInfo;
import io.hintio.provider.HintPaths;
import io.hintio.testing.LinkedTree;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** After {@code refuseLinksBelow}, no call leaves the tree through a link. */
class RefusedLinksTest {
    @TempDir
    Path directory;

    @OnEveryDriver
    void noCallFollowsALinkAndNoDescriptorIsLeft(String driver) throws IOException {
        try (HintIO io = Rig.plain(driver)) {
            LinkedTree.assertRefused(io, directory, directory);
            assertThat(descriptorsBelow(directory)).containsExactly(directory.resolve("top"));
        }
        assertThat(descriptorsBelow(directory)).isEmpty();
    }

    @OnEveryDriver
    void aLinkIsRefusedAtEveryDepthOfALongPath(String driver) throws IOException {
        int depth = 150;
        Path top = Files.createDirectory(directory.resolve("top"));
        Path file = Files.createFile(
                Files.createDirectories(top.resolve("d/".repeat(depth))).resolve("file"));
        try (HintIO io = Rig.plain(driver)) {
            io.refuseLinksBelow(top).block();
            for (int level : new int[] {1, 2, 64, 65, 129, depth}) {
                Path swapped = top.resolve("d/".repeat(level));
                assertThat(io.lstat(file).block()).returns(0L, FileInfo::size);
                Files.move(swapped, swapped.resolveSibling("real"));
                Files.createSymbolicLink(swapped, Path.of("real"));

                assertThatThrownBy(() -> io.lstat(file).block()).hasMessageMatching(".*(ELOOP|ENOTDIR).*");

                Files.delete(swapped);
                Files.move(swapped.resolveSibling("real"), swapped);
            }
            assertThat(descriptorsBelow(directory)).containsExactly(top);
        }
    }

    @OnEveryDriver
    void aRepeatedCallReplacesItsDescriptorAndFindsTheNewDirectory(String driver) throws IOException {
        Path top = Files.createDirectory(directory.resolve("top"));
        try (HintIO io = Rig.plain(driver)) {
            io.refuseLinksBelow(top).repeat(100).blockLast();
            Files.move(top, directory.resolve("moved"));
            Files.createFile(Files.createDirectory(top).resolve("new"));
            io.refuseLinksBelow(top).block();

            assertThat(io.names(top).collectList().block()).containsExactly(top.resolve("new"));
            assertThat(descriptorsBelow(directory)).containsExactly(top);
        }
    }

    @OnEveryDriver
    void theTopMayBeALinkAndIsFollowedOnlyOnce(String driver) throws IOException {
        Path first = Files.createDirectory(directory.resolve("first"));
        Path second = Files.createDirectory(directory.resolve("second"));
        Path top = Files.createSymbolicLink(directory.resolve("top"), first);
        try (HintIO io = Rig.plain(driver)) {
            io.refuseLinksBelow(top).block();
            Files.delete(top);
            Files.createSymbolicLink(top, second);

            io.withFile(top.resolve("file"), WRITE.and(REPLACE), file -> file.write(0, ByteBuffer.allocate(3)))
                    .block();

            assertThat(io.stat(top.resolve("file")).block())
                    .returns(top.resolve("file"), FileInfo::path)
                    .returns(3L, FileInfo::size);
            assertThat(io.names(top).collectList().block()).containsExactly(top.resolve("file"));
        }
        assertThat(first.resolve("file")).hasSize(3);
        assertThat(second).isEmptyDirectory();
    }

    @OnEveryDriver
    void anAppendLandsAfterAnotherProgramsBytes(String driver) throws IOException {
        Path log = Files.createDirectory(directory.resolve("logs")).resolve("log");
        try (HintIO io = Rig.plain(driver)) {
            io.refuseLinksBelow(directory).block();
            try (FileChannel channel = FileChannel.open(HintPaths.wrap(log, io), CREATE, APPEND)) {
                Files.writeString(log, "other ", APPEND);
                channel.write(UTF_8.encode("own"));
                channel.force(false);

                assertThat(appendingDescriptorsOf(log)).isNotEmpty();
            }
        }
        assertThat(log).hasContent("other own");
    }

    /** Only the kernel's {@code O_APPEND} is atomic against programs that take no locks. */
    private static List<Path> appendingDescriptorsOf(Path file) throws IOException {
        List<Path> appending = new ArrayList<>();
        try (Stream<Path> all = Files.list(Path.of("/proc/self/fd"))) {
            for (Path descriptor :
                    all.filter(it -> file.equals(targetIfOpen(it))).toList()) {
                String flags = Files.readAllLines(Path.of("/proc/self/fdinfo").resolve(descriptor.getFileName()))
                        .get(1);
                if ((Integer.parseInt(flags.replaceAll("\\D", ""), 8) & 02000) != 0) {
                    appending.add(descriptor);
                }
            }
        }
        return appending;
    }

    @Test
    void aFailureNamesTheCallersPath() {
        try (HintIO io = Rig.plain("nio")) {
            io.refuseLinksBelow(directory).block();
            Path missing = directory.resolve("missing");

            assertThat(failureOf(io.withFile(missing, READ, ParallelFile::size)))
                    .hasMessageContaining(missing.toString())
                    .hasMessageNotContaining("/proc/");
        }
    }

    private static List<Path> descriptorsBelow(Path top) throws IOException {
        try (Stream<Path> all = Files.list(Path.of("/proc/self/fd"))) {
            return all.map(RefusedLinksTest::targetIfOpen)
                    .filter(Objects::nonNull)
                    .filter(target -> target.startsWith(top))
                    .toList();
        }
    }

    private static Path targetIfOpen(Path descriptor) {
        try {
            return Files.readSymbolicLink(descriptor);
        } catch (IOException closed) {
            return null;
        }
    }
}
