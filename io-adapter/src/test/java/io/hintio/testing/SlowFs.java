package io.hintio.testing;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/**
 * A FUSE file system whose every open, read, write, sync and close waits, as on a storage server. Nothing is cached.
 *
 * <p>A word in a file's path picks a fault: {@code fail-read} (EIO), {@code fail-write} (ENOSPC), {@code fail-sync}
 * (EIO), {@code fail-close} (EDQUOT), {@code short-io} (at most 1000 bytes a call).
 *
 * @param path the slow directory
 * @param backing the same files, without delay or faults
 */
public record SlowFs(Path path, Path backing) implements AutoCloseable {
    private static Path program;

    /** Mounts on a new directory under {@code scratch}, or skips the test if the machine cannot. */
    public static SlowFs mount(Path scratch, Duration delay) {
        Machine.requireFuse();
        try {
            SlowFs slow = new SlowFs(
                    Files.createTempDirectory(scratch, "slow"), Files.createTempDirectory(scratch, "backing"));
            String micros = Long.toString(delay.toNanos() / 1000);
            Child.Result mounted = Child.of(program().toString(), slow.backing.toString(), slow.path.toString(), micros)
                    .run();
            Machine.require(
                    mounted.exitCode() == 0,
                    "the right to mount FUSE (" + mounted.err().strip() + ")");
            Mounts.add(slow.path, "fusermount3", "-u", "-z");
            return slow;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** A name in the slow directory. */
    public Path resolve(String name) {
        return path.resolve(name);
    }

    @Override
    public void close() {
        Mounts.remove(path);
    }

    private static synchronized Path program() throws IOException {
        if (program == null) {
            Path source = Files.createTempFile("slowfs", ".c");
            Path binary = Files.createTempFile("slowfs", "");
            source.toFile().deleteOnExit();
            binary.toFile().deleteOnExit();
            try (InputStream text = SlowFs.class.getResourceAsStream("slowfs.c")) {
                Files.copy(text, source, StandardCopyOption.REPLACE_EXISTING);
            }
            String flags = Child.of("pkg-config", "--cflags", "--libs", "fuse3")
                    .run()
                    .succeeded()
                    .out();
            List<String> gcc = new ArrayList<>(List.of("gcc", "-O2", "-o", binary.toString(), source.toString()));
            gcc.addAll(List.of(flags.strip().split("\\s+")));
            Child.of(gcc).run().succeeded();
            program = binary;
        }
        return program;
    }
}
