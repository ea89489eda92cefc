package io.hintio.testing;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** A small file system that a test can fill. */
public record Tmpfs(Path path) implements AutoCloseable {
    /** Mounts on a new directory under {@code scratch}, or skips the test if the machine cannot. */
    public static Tmpfs mount(Path scratch, long sizeBytes) {
        Machine.requireMounting();
        try {
            Path path = Files.createTempDirectory(scratch, "tmpfs");
            Child.of("mount", "-t", "tmpfs", "-o", "size=" + sizeBytes, "tmpfs", path.toString())
                    .run()
                    .succeeded();
            Mounts.add(path, "umount", "--lazy");
            return new Tmpfs(path);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public Path resolve(String name) {
        return path.resolve(name);
    }

    @Override
    public void close() {
        Mounts.remove(path);
    }
}
