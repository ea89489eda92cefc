package io.hintio.provider;

import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.nio.file.SecureDirectoryStream;
import java.nio.file.attribute.BasicFileAttributeView;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFileAttributeView;
import java.nio.file.attribute.PosixFileAttributes;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** The calls of a differential run that are relative to an open directory. */
final class CallsInDirectories {
    static final List<Call> ALL = List.of(
            relative("newDirectoryStream", CallsInDirectories::list),
            relative("newByteChannel", CallsInDirectories::transfer),
            relative("deleteFile", (side, open) -> {
                open.deleteFile(name(side));
                return "";
            }),
            relative("deleteDirectory", (side, open) -> {
                open.deleteDirectory(name(side));
                return "";
            }),
            relative("move", CallsInDirectories::move),
            relative("readAttributes", CallsInDirectories::readAttributes),
            relative("setTimes", CallsInDirectories::setTimes));

    private interface Body {
        Object on(Side side, SecureDirectoryStream<Path> open) throws IOException;
    }

    private CallsInDirectories() {}

    static SecureDirectoryStream<Path> open(Path directory) throws IOException {
        return (SecureDirectoryStream<Path>) Files.newDirectoryStream(directory);
    }

    private static Call relative(String name, Body body) {
        return new Call("relative " + name, 2, side -> {
            try (SecureDirectoryStream<Path> open = open(side.root)) {
                return body.on(side, open);
            }
        });
    }

    private static Path name(Side side) {
        Path path = side.path();
        return path.subpath(side.root.getNameCount(), path.getNameCount());
    }

    private static Object list(Side side, SecureDirectoryStream<Path> open) throws IOException {
        Path name = name(side);
        LinkOption[] links = CallsOnNames.links(side);
        if (jdkWouldLeak(side.root.resolve(name), links)) {
            return Call.SKIPPED;
        }
        List<String> names = new ArrayList<>();
        try (SecureDirectoryStream<Path> child = open.newDirectoryStream(name, links)) {
            child.forEach(entry -> names.add(side.name(entry)));
        }
        return names.stream().sorted().toList();
    }

    /** Asked for a relative listing of a file, Java 25 closes one descriptor twice and leaves another open. */
    private static boolean jdkWouldLeak(Path path, LinkOption[] links) {
        return Runtime.version().feature() > 17 && Files.isRegularFile(path, links);
    }

    private static Object transfer(Side side, SecureDirectoryStream<Path> open) throws IOException {
        Set<OpenOption> options = side.pick(List.of(Set.of(READ), Set.of(APPEND, CREATE), Set.of(WRITE, CREATE_NEW)));
        ByteBuffer buffer = side.buffer();
        try (SeekableByteChannel channel = open.newByteChannel(name(side), options, CallsOnNames.attributes(side))) {
            return (options.contains(READ) ? channel.read(buffer) : channel.write(buffer)) + " " + Side.digest(buffer);
        }
    }

    private static Object move(Side side, SecureDirectoryStream<Path> open) throws IOException {
        Path source = name(side);
        Path target = name(side);
        if (CallsOnNames.isOneOfSeveralLinks(side.root.resolve(target))) {
            return Call.SKIPPED;
        }
        try (SecureDirectoryStream<Path> other = open(side.root)) {
            open.move(source, other, target);
        }
        return "";
    }

    private static Object readAttributes(Side side, SecureDirectoryStream<Path> open) throws IOException {
        Path name = name(side);
        LinkOption[] links = CallsOnNames.links(side);
        PosixFileAttributeView view = open.getFileAttributeView(name, PosixFileAttributeView.class, links);
        PosixFileAttributes found = view.readAttributes();
        BasicFileAttributes byPath = Files.readAttributes(side.root.resolve(name), BasicFileAttributes.class, links);
        return List.of(view.name(), Side.describe(found), found.fileKey().equals(byPath.fileKey()));
    }

    private static Object setTimes(Side side, SecureDirectoryStream<Path> open) throws IOException {
        BasicFileAttributeView view =
                open.getFileAttributeView(name(side), BasicFileAttributeView.class, CallsOnNames.links(side));
        view.setTimes(FileTime.fromMillis(side.random.nextLong(1_000_000_000_000L)), null, null);
        return view.name() + view.readAttributes().lastModifiedTime();
    }
}
