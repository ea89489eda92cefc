package io.hintio.provider;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import java.io.Closeable;
import java.io.IOException;
import java.net.URI;
import java.nio.ByteBuffer;
import java.nio.MappedByteBuffer;
import java.nio.channels.AsynchronousFileChannel;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFileAttributes;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import java.util.zip.CRC32;

/** One provider's directory and open channels in a differential run. Both sides get equal random numbers. */
final class Side implements Closeable {
    /** As in a URI, so that some are no text in any locale. The common ones come several times. */
    private static final List<String> NAMES = List.of(
            "a",
            "a",
            "a",
            "a",
            "b",
            "b",
            "b",
            "b",
            "c",
            "c",
            "d",
            "d",
            "e",
            "d/a",
            "d/a",
            "d/b",
            "d/e",
            "d/e/a",
            "e/a",
            "a/x",
            "d/../a",
            "d/./b",
            ".hidden",
            "nfs:x",
            "%20with%20space%0A",
            "%FF%FE",
            "e%CC%81",
            "n".repeat(256));

    /** None leads out of the directory. */
    private static final List<String> LINK_TARGETS = List.of("a", "b", "c", "d", "e", "d/a", "missing", "%FF%FE");

    static final int SLOTS = 4;

    final Path root;
    final FileChannel[] channels = new FileChannel[SLOTS];
    final AsynchronousFileChannel[] asynchronous = new AsynchronousFileChannel[1];
    final List<FileLock> locks = new ArrayList<>();

    /** It outlives its channel. */
    MappedByteBuffer mapping;

    /** The descriptor behind {@link #mapping}, to tell how much of it a truncation has left. */
    FileChannel mapped;

    /** The arguments of the call in hand, for the message of a failure. */
    final StringBuilder arguments = new StringBuilder();

    SplittableRandom random;

    private final UnaryOperator<Path> wrap;

    Side(Path directory, UnaryOperator<Path> wrap) throws IOException {
        this.wrap = wrap;
        this.root = wrap.apply(Files.createDirectories(directory));
    }

    Path path() {
        return root.resolve(relative(pick(NAMES)));
    }

    Path linkTarget() {
        return relative(pick(LINK_TARGETS));
    }

    private Path relative(String escaped) {
        Path absolute = Path.of(URI.create("file:///" + escaped));
        return wrap.apply(absolute.subpath(0, absolute.getNameCount()));
    }

    <T> T pick(List<T> choices) {
        return noted(choices.get(random.nextInt(choices.size())));
    }

    boolean oneIn(int chances) {
        return random.nextInt(chances) == 0;
    }

    /** Mostly small, sometimes larger than any buffer's first size. */
    int length() {
        return noted(random.nextInt(oneIn(40) ? 700_000 : oneIn(4) ? 20_000 : 100));
    }

    long position() {
        return oneIn(60) ? noted(-1) : length();
    }

    byte[] bytes() {
        byte[] bytes = new byte[length()];
        random.nextBytes(bytes);
        return bytes;
    }

    /** A buffer of random bytes that starts and ends inside its memory. */
    ByteBuffer buffer() {
        byte[] bytes = bytes();
        ByteBuffer memory = bytes.length < 20_000 && oneIn(4)
                ? ByteBuffer.allocateDirect(bytes.length + 5)
                : ByteBuffer.allocate(bytes.length + 5);
        return memory.put(3, bytes).position(3).limit(3 + bytes.length);
    }

    <T> T noted(T argument) {
        arguments.append(' ').append(argument instanceof Object[] array ? Arrays.toString(array) : argument);
        return argument;
    }

    /** A path's exact bytes, without what differs between the sides. */
    String name(Path path) {
        if (!path.getFileSystem().equals(root.getFileSystem())) {
            throw new AssertionError(path + " is of another file system");
        }
        Path absolute =
                path.isAbsolute() ? path : root.getRoot().resolve("relative").resolve(path);
        return absolute.toUri().getRawPath().replace(root.toUri().getRawPath(), "");
    }

    /** Everything in the tree under a directory. */
    static List<String> tree(Path directory) throws IOException {
        List<String> lines = new ArrayList<>();
        try (Stream<Path> paths = Files.walk(directory)) {
            for (Path path : paths.sorted().toList()) {
                // What NFS calls a deleted file that is still open.
                if (!path.getFileName().toString().startsWith(".nfs")) {
                    PosixFileAttributes found = Files.readAttributes(path, PosixFileAttributes.class, NOFOLLOW_LINKS);
                    lines.add(directory.relativize(path) + " " + describe(found)
                            + (found.isRegularFile() ? " " + digest(Files.readAllBytes(path)) : "")
                            + (found.isSymbolicLink() ? " " + Files.readSymbolicLink(path) : ""));
                }
            }
        }
        return lines;
    }

    static String describe(PosixFileAttributes found) {
        return List.of(found.isRegularFile(), found.isSymbolicLink(), found.isOther())
                + (found.isDirectory() ? " directory " : " " + found.size() + " ")
                + PosixFilePermissions.toString(found.permissions()) + " " + found.owner() + " " + found.group();
    }

    static String digest(byte[] bytes) {
        return digest(ByteBuffer.wrap(bytes));
    }

    /** The position, the limit and every byte, outside the two as well. */
    static String digest(ByteBuffer buffer) {
        CRC32 checksum = new CRC32();
        checksum.update(buffer.duplicate().clear());
        return buffer.position() + "-" + buffer.limit() + "#" + checksum.getValue();
    }

    @Override
    public void close() throws IOException {
        for (Closeable channel : Stream.of(channels, asynchronous, new Closeable[] {mapped})
                .flatMap(Stream::of)
                .toArray(Closeable[]::new)) {
            if (channel != null) {
                channel.close();
            }
        }
    }
}
