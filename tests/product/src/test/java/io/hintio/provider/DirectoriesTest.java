package io.hintio.provider;

import static io.hintio.provider.CallsInDirectories.open;
import static io.hintio.provider.Comparing.same;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.WRITE;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.SecureDirectoryStream;
import java.nio.file.attribute.BasicFileAttributeView;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.DosFileAttributeView;
import java.nio.file.attribute.FileOwnerAttributeView;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFileAttributeView;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Open directories, and names below a file, beside the default provider. */
class DirectoriesTest {
    @TempDir
    Path parent;

    @Test
    void aLinkInPlaceOfAnOpenDirectoryRedirectsNoCall() throws Exception {
        same("posix", parent, root -> {
            Path listed = fill(root.resolve("listed"));
            Path other = fill(root.resolve("other"));
            List<String> before = Side.tree(other);
            try (SecureDirectoryStream<Path> open = open(listed)) {
                Path moved = Files.move(listed, root.resolve("moved"));
                Files.createSymbolicLink(listed, other.getFileName());

                open.newByteChannel(name(root, "new"), Set.of(WRITE, CREATE_NEW))
                        .close();
                open.getFileAttributeView(name(root, "new"), PosixFileAttributeView.class)
                        .setPermissions(PosixFilePermissions.fromString("rwx------"));
                try (SecureDirectoryStream<Path> inner = open.newDirectoryStream(name(root, "inner"), NOFOLLOW_LINKS)) {
                    open.move(name(root, "file"), inner, name(root, "file"));
                    assertThat(inner.iterator().next()).isEqualTo(listed.resolve("inner/file"));
                    inner.deleteFile(name(root, "file"));
                }
                open.deleteDirectory(name(root, "inner"));

                assertThat(open.getFileAttributeView(BasicFileAttributeView.class)
                                .readAttributes()
                                .fileKey())
                        .isEqualTo(Files.readAttributes(moved, BasicFileAttributes.class)
                                .fileKey());
                assertThat(Side.tree(other)).isEqualTo(before);
                return Side.tree(moved);
            }
        });
    }

    @Test
    void anOpenDirectoryRefusesWhatTheJdksRefuses() throws Exception {
        same("posix", parent, root -> {
            SecureDirectoryStream<Path> open = open(fill(root));
            Path file = name(root, "file");
            BasicFileAttributeView view = open.getFileAttributeView(file, BasicFileAttributeView.class);
            List<String> whileOpen = outcomes(
                    () -> open.getFileAttributeView(DosFileAttributeView.class),
                    () -> open.getFileAttributeView(FileOwnerAttributeView.class)
                            .name(),
                    () -> open.newDirectoryStream(name(root, "missing")),
                    () -> open.newDirectoryStream(null),
                    () -> open.iterator().hasNext(),
                    open::iterator);
            open.close();
            open.close();
            return List.of(
                    whileOpen,
                    outcomes(
                            open::iterator,
                            view::readAttributes,
                            () -> open.newByteChannel(file, Set.of()),
                            () -> open.newDirectoryStream(name(root, "inner"))));
        });
    }

    @Test
    void aNameBelowAFileFailsAsTheRunningJdkHasIt() throws Exception {
        same("posix", parent, root -> {
            Path below = fill(root).resolve("file/below");
            return outcomes(
                    () -> Files.notExists(below),
                    () -> Files.size(below),
                    () -> Files.getOwner(below),
                    () -> Files.isSameFile(below, root),
                    () -> Files.setLastModifiedTime(below, FileTime.fromMillis(0)),
                    () -> Files.copy(below, root.resolve("new")),
                    () -> Files.move(below, root.resolve("new")),
                    () -> Files.deleteIfExists(below),
                    () -> Files.createDirectories(below),
                    () -> Files.readAllBytes(below),
                    () -> open(below));
        });
    }

    private static Path fill(Path directory) throws Exception {
        Files.createDirectories(directory.resolve("inner"));
        Files.writeString(directory.resolve("file"), "text");
        return directory;
    }

    private static Path name(Path root, String name) {
        return root.getFileSystem().getPath(name);
    }

    private static List<String> outcomes(Callable<?>... calls) {
        return Stream.of(calls).map(Providers::outcome).toList();
    }
}
