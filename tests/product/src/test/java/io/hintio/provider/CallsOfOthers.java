package io.hintio.provider;

import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.WRITE;

import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** The calls of a differential run that go past the provider to the kernel, as another program's do. */
final class CallsOfOthers {
    static final List<Call> ALL = List.of(
            new Call("another reads", 15, side -> Side.digest(Files.readAllBytes(plain(side)))),
            new Call("another writes", 12, side -> {
                try (FileChannel channel = FileChannel.open(plain(side), WRITE)) {
                    return channel.write(side.buffer(), side.length());
                }
            }),
            new Call("another appends", 4, side -> Files.size(Files.write(plain(side), side.bytes(), APPEND))),
            new Call("another truncates", 3, side -> {
                try (FileChannel channel = FileChannel.open(plain(side), WRITE)) {
                    return channel.truncate(side.length()).size();
                }
            }),
            new Call("isSameFile with a plain path", 3, side -> Files.isSameFile(side.path(), plain(side))),
            new Call("open as a URL", 2, side -> {
                Path path = side.path();
                if (!Files.isRegularFile(path)) {
                    return Call.SKIPPED;
                }
                try (var in = path.toUri().toURL().openStream()) {
                    return Side.digest(in.readAllBytes());
                }
            }));

    private CallsOfOthers() {}

    private static Path plain(Side side) {
        return HintPaths.unwrap(side.path());
    }
}
