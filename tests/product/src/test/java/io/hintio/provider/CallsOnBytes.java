package io.hintio.provider;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.DSYNC;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.SPARSE;
import static java.nio.file.StandardOpenOption.TRUNCATE_EXISTING;
import static java.nio.file.StandardOpenOption.WRITE;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.MappedByteBuffer;
import java.nio.channels.AsynchronousFileChannel;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.channels.FileChannel.MapMode;
import java.nio.channels.FileLock;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.Files;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** The calls of a differential run that move bytes. Channels stay open over many calls, often several on one file. */
final class CallsOnBytes {
    static final List<Call> ALL = List.of(
            new Call("open", 30, CallsOnBytes::open),
            new Call("close", 4, CallsOnBytes::closeAndUse),
            onChannel("read", 30, (side, channel) -> {
                ByteBuffer buffer = side.buffer();
                return channel.read(side.oneIn(100) ? buffer.asReadOnlyBuffer() : buffer) + " " + Side.digest(buffer);
            }),
            onChannel("read at", 25, (side, channel) -> {
                ByteBuffer buffer = side.buffer();
                return channel.read(buffer, side.position()) + " " + Side.digest(buffer);
            }),
            onChannel("write", 30, (side, channel) -> {
                ByteBuffer buffer = side.buffer();
                return channel.write(side.oneIn(10) ? buffer.asReadOnlyBuffer() : buffer) + " " + Side.digest(buffer);
            }),
            onChannel("write at", 20, (side, channel) -> {
                ByteBuffer buffer = side.buffer();
                return channel.write(buffer, side.position()) + " " + Side.digest(buffer);
            }),
            onChannel("scatter or gather", 8, (side, channel) -> {
                ByteBuffer[] buffers = {side.buffer(), side.buffer(), side.buffer()};
                int first = side.pick(List.of(0, 0, 0, 1, 1, 2));
                long count =
                        side.noted(side.oneIn(2)) ? channel.read(buffers, first, 2) : channel.write(buffers, first, 2);
                return count + " " + Stream.of(buffers).map(Side::digest).toList();
            }),
            onChannel("position", 10, (side, channel) -> channel.position()),
            onChannel(
                    "seek",
                    15,
                    (side, channel) -> channel.position(side.position()).position()),
            onChannel("size of channel", 8, (side, channel) -> channel.size()),
            onChannel(
                    "truncate",
                    5,
                    (side, channel) -> channel.truncate(side.position()).position()),
            onChannel("force", 1, (side, channel) -> {
                channel.force(side.oneIn(2));
                return "";
            }),
            onChannel("transferTo", 4, (side, channel) -> {
                ByteArrayOutputStream sink = new ByteArrayOutputStream();
                long count = channel.transferTo(side.position(), side.position(), Channels.newChannel(sink));
                return count + " " + Side.digest(sink.toByteArray());
            }),
            onChannel("transferFrom", 4, CallsOnBytes::transferFrom),
            onChannel("map", 1, CallsOnBytes::map),
            new Call("keep a mapping", 2, CallsOnBytes::keepMapping),
            new Call("use the mapping", 10, CallsOnBytes::useMapping),
            new Call("interrupted", 3, CallsOnBytes::interrupted),
            onChannel("lock", 6, CallsOnBytes::lock),
            new Call("release", 4, CallsOnBytes::release),
            new Call("input stream", 8, CallsOnBytes::inputStream),
            new Call("output stream", 10, CallsOnBytes::outputStream),
            new Call("readAllBytes", 8, side -> Side.digest(Files.readAllBytes(side.path()))),
            new Call("open asynchronous", 4, CallsOnBytes::openAsynchronous),
            new Call("asynchronous", 14, CallsOnBytes::asynchronous));

    private interface ChannelBody {
        Object on(Side side, FileChannel channel) throws Exception;
    }

    private CallsOnBytes() {}

    private static Call onChannel(String name, int weight, ChannelBody body) {
        return new Call(name, weight, side -> {
            FileChannel channel = side.channels[slot(side)];
            return channel == null ? Call.SKIPPED : body.on(side, channel);
        });
    }

    private static int slot(Side side) {
        return side.noted(side.random.nextInt(Side.SLOTS));
    }

    private static OpenOption[] options(Side side) {
        List<OpenOption> options = new ArrayList<>(side.pick(List.of(
                List.of(),
                List.of(READ),
                List.of(WRITE),
                List.of(READ, WRITE),
                List.of(READ, WRITE, CREATE),
                List.of(READ, WRITE, CREATE),
                List.of(WRITE, CREATE),
                List.of(WRITE, CREATE_NEW),
                List.of(APPEND, CREATE))));
        Stream.<OpenOption>of(APPEND, CREATE, CREATE_NEW, TRUNCATE_EXISTING, NOFOLLOW_LINKS, SPARSE, DELETE_ON_CLOSE)
                .filter(option -> side.oneIn(14))
                .forEach(options::add);
        if (side.oneIn(200)) {
            options.add(DSYNC);
        }
        return side.noted(options.toArray(OpenOption[]::new));
    }

    private static Object open(Side side) throws IOException {
        int slot = slot(side);
        Path path = side.path();
        FileChannel opened = FileChannel.open(path, Set.copyOf(List.of(options(side))), CallsOnNames.attributes(side));
        try (FileChannel old = Files.isDirectory(path) ? opened : side.channels[slot]) {
            side.channels[slot] = old == opened ? side.channels[slot] : opened;
            return old == opened ? "a directory" : opened.position();
        }
    }

    private static Object closeAndUse(Side side) throws IOException {
        int slot = slot(side);
        FileChannel channel = side.channels[slot];
        if (channel == null) {
            return Call.SKIPPED;
        }
        side.channels[slot] = null;
        channel.close();
        channel.close();
        return switch (side.random.nextInt(6)) {
            case 0 -> channel.read(side.buffer());
            case 1 -> channel.write(side.buffer());
            case 2 -> channel.size();
            case 3 -> channel.tryLock();
            case 4 -> channel.truncate(0);
            default -> channel.isOpen();
        };
    }

    private static Object transferFrom(Side side, FileChannel channel) throws IOException {
        return channel.transferFrom(
                Channels.newChannel(new ByteArrayInputStream(side.bytes())), side.position(), side.position());
    }

    private static Object keepMapping(Side side) throws IOException {
        Path path = side.path();
        try (FileChannel channel = FileChannel.open(path, READ, WRITE);
                FileChannel old = side.mapped) {
            side.mapping = channel.map(MapMode.READ_WRITE, 0, Math.min(channel.size(), 20_000));
            side.mapped = FileChannel.open(HintPaths.unwrap(path));
            return side.mapping.capacity();
        }
    }

    private static Object useMapping(Side side) throws IOException {
        int length = side.mapping == null || !side.mapped.isOpen()
                ? 0
                : (int) Math.min(side.mapping.capacity(), side.mapped.size());
        if (length == 0) {
            return Call.SKIPPED;
        }
        side.mapping.put(side.noted(side.random.nextInt(Math.min(length, 200))), (byte) side.random.nextInt());
        return Side.digest(side.mapping.slice(0, length));
    }

    private static Object interrupted(Side side) throws IOException {
        Path path = side.path();
        Thread.currentThread().interrupt();
        try {
            return switch (side.pick(List.of("readAllBytes", "write", "stream", "channel"))) {
                case "readAllBytes" -> Side.digest(Files.readAllBytes(path));
                case "write" -> side.name(Files.write(path, side.bytes()));
                case "stream" -> inputStream(side);
                default -> {
                    try (SeekableByteChannel channel = Files.newByteChannel(path)) {
                        yield channel.read(side.buffer());
                    }
                }
            };
        } finally {
            assertThat(Thread.interrupted()).as("the interrupt is kept").isTrue();
        }
    }

    private static Object map(Side side, FileChannel channel) throws IOException {
        MapMode mode = side.pick(List.of(MapMode.READ_ONLY, MapMode.READ_WRITE, MapMode.PRIVATE));
        MappedByteBuffer mapped = channel.map(mode, side.position(), side.length());
        String before = Side.digest(mapped);
        if (!mapped.isReadOnly() && mapped.hasRemaining()) {
            mapped.put(0, (byte) side.random.nextInt());
            mapped.force();
        }
        return before;
    }

    private static Object lock(Side side, FileChannel channel) throws IOException {
        long position = side.position();
        long size = side.oneIn(8) ? Long.MAX_VALUE - Math.max(0, position) : 1 + side.length();
        boolean shared = side.noted(side.oneIn(2));
        FileLock lock = side.oneIn(2) ? channel.lock(position, size, shared) : channel.tryLock(position, size, shared);
        side.locks.add(lock);
        return List.of(lock.position(), lock.size(), lock.isShared(), lock.isValid(), lock.channel() == channel);
    }

    private static Object release(Side side) throws IOException {
        if (side.locks.isEmpty()) {
            return Call.SKIPPED;
        }
        FileLock lock = side.locks.remove(side.random.nextInt(side.locks.size()));
        side.noted(lock.isValid());
        lock.release();
        lock.release();
        return lock.isValid();
    }

    private static Object inputStream(Side side) throws IOException {
        Path path = side.path();
        try (InputStream in = side.oneIn(4) ? Files.newInputStream(path, options(side)) : Files.newInputStream(path)) {
            return List.of(
                    in.read(),
                    Side.digest(in.readNBytes(side.length())),
                    in.skip(side.length()),
                    in.available(),
                    Side.digest(in.readAllBytes()),
                    in.read());
        }
    }

    private static Object outputStream(Side side) throws IOException {
        Path path = side.path();
        try (OutputStream out =
                side.oneIn(2) ? Files.newOutputStream(path, options(side)) : Files.newOutputStream(path)) {
            out.write(side.random.nextInt());
            out.write(side.bytes());
            if (side.oneIn(2)) {
                out.flush();
            }
            out.write(side.bytes());
            return Files.exists(path) ? Files.size(path) : -1;
        }
    }

    private static Object openAsynchronous(Side side) throws IOException {
        Path path = side.path();
        AsynchronousFileChannel opened = AsynchronousFileChannel.open(path, options(side));
        try (AsynchronousFileChannel old = Files.isDirectory(path) ? opened : side.asynchronous[0]) {
            side.asynchronous[0] = old == opened ? side.asynchronous[0] : opened;
            return old == opened ? "a directory" : opened.size();
        }
    }

    private static Object asynchronous(Side side) throws Exception {
        AsynchronousFileChannel channel = side.asynchronous[0];
        if (channel == null) {
            return Call.SKIPPED;
        }
        ByteBuffer buffer = side.buffer();
        return switch (side.pick(List.of("read", "read", "write", "write", "size", "truncate", "lock"))) {
            case "read" -> channel.read(buffer, side.position()).get() + " " + Side.digest(buffer);
            case "write" -> channel.write(buffer, side.position()).get() + " " + Side.digest(buffer);
            case "size" -> channel.size();
            case "truncate" -> channel.truncate(side.position()).size();
            default ->
                side.locks.add(channel.lock(side.length(), 1 + side.length(), side.oneIn(2))
                        .get());
        };
    }
}
