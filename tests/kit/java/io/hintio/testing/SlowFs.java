package io.hintio.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * A FUSE file system whose every open, read, write, sync and close waits, as on a storage server. Nothing is cached.
 *
 * <p>A word in a file's path picks a fault: {@code fail-read} (EIO), {@code fail-write} (ENOSPC), {@code fail-sync}
 * (EIO), {@code fail-close} (EDQUOT), {@code short-io} (at most 1000 bytes a call). With {@code overlap}, a write at
 * offset 0 is answered only once a write further on has come. With {@code page-cache}, the kernel caches the file's bytes.
 * With {@code no-links}, hard links are refused.
 *
 * @param path the slow directory
 * @param backing the same files, without delay or faults
 * @param pid the process that serves it
 */
public record SlowFs(Path path, Path backing, long pid) implements AutoCloseable {
    /** As {@code HINTIO_TRUST}, this allows sieved writes and atomic mode. */
    public static final String TRUSTED_LOCKS = "fuse.slowfs=locks-between-hosts+locks-between-handles";

    /** hintio has no entry for it. With this as {@code HINTIO_TRUST}, it stands for a server that needs no care. */
    public static final String TRUSTED =
            TRUSTED_LOCKS + "+fresh-names+fresh-bytes+exclusive-rename+exclusive-link+atomic-append";

    private static Path program;

    /** Starting a process would wait for a stopped server if this JVM has a file open there, so one shell sends all signals. */
    private static Child.Running shell;

    /** Mounts on a new directory under {@code scratch}, or skips the test if the machine cannot. */
    public static SlowFs mount(Path scratch, Duration delay) {
        return mount(scratch, delay, Duration.ZERO);
    }

    /** With a delay for names too: stat, look-up, list, mkdir, rename, unlink, rmdir, chmod and statfs. */
    public static SlowFs mount(Path scratch, Duration delay, Duration delayForNames) {
        return mount(scratch, delay, delayForNames, Map.of());
    }

    /** With that delay for every call. The kernel caches pages, writes and attributes, much as on NFS. */
    public static SlowFs mountCached(Path scratch, Duration delay) {
        return mount(scratch, delay, delay, Map.of("SLOWFS_CACHE", "1"));
    }

    private static SlowFs mount(Path scratch, Duration delay, Duration delayForNames, Map<String, String> variables) {
        Machine.requireFuse();
        try {
            Path path = Files.createTempDirectory(scratch, "slow");
            Path backing = Files.createTempDirectory(scratch, "backing");
            Child.Result mounted = Child.of(
                            program().toString(),
                            backing.toString(),
                            path.toString(),
                            micros(delay),
                            micros(delayForNames))
                    .env(variables)
                    .run();
            Machine.require(
                    mounted.exitCode() == 0,
                    "the right to mount FUSE (" + mounted.err().strip() + ")");
            long pid = serverOf(path);
            // A stopped server would never see the unmount, and stay.
            Mounts.add(path, "sh", "-c", "kill -CONT " + pid + "; fusermount3 -u -z \"$0\"");
            return new SlowFs(path, backing, pid);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** A name in the slow directory. */
    public Path resolve(String name) {
        return path.resolve(name);
    }

    /** Stops the server, so that every call hangs until {@link #resume} or {@link #close}. */
    public void stop() {
        signal("STOP");
        Eventually.until("slowfs to stop", this::isStopped);
    }

    public void resume() {
        signal("CONT");
    }

    @Override
    public void close() {
        Mounts.remove(path);
    }

    private void signal(String name) {
        synchronized (SlowFs.class) {
            if (shell == null) {
                shell = Child.of("sh").start();
                Runtime.getRuntime().addShutdownHook(new Thread(shell::close));
            }
            try {
                shell.stdin().write(("kill -" + name + " " + pid + "\n").getBytes(UTF_8));
                shell.stdin().flush();
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }

    /** A signal reaches the threads one by one, and any that still runs could answer a call. */
    private boolean isStopped() {
        try (Stream<Path> threads = Files.list(Path.of("/proc/" + pid + "/task"))) {
            for (Path thread : threads.toList()) {
                if (!Files.readString(thread.resolve("stat")).contains(") T ")) {
                    return false;
                }
            }
            return true;
        } catch (IOException threadEnded) {
            return false;
        }
    }

    /** The server has left its parent, but no other process names this new directory. */
    private static long serverOf(Path mountPoint) {
        return ProcessHandle.allProcesses()
                .filter(process ->
                        process.info().arguments().stream().flatMap(Stream::of).anyMatch(mountPoint.toString()::equals))
                .findFirst()
                .orElseThrow()
                .pid();
    }

    private static String micros(Duration delay) {
        return Long.toString(delay.toNanos() / 1000);
    }

    private static synchronized Path program() throws IOException {
        if (program == null) {
            Path source = Files.createTempFile("slowfs", ".c");
            // The mount's type is made from the program's name.
            Path binary = Files.createTempDirectory("slowfs").resolve("slowfs");
            binary.getParent().toFile().deleteOnExit();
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
