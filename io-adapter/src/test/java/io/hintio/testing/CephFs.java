package io.hintio.testing;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * A real CephFS on loopback, mounted through {@code ceph-fuse}. The first test that asks starts it, and it ends with
 * the JVM. Where the machine cannot run it, the test is skipped.
 */
public final class CephFs {
    /** Its input ends with this JVM, even a killed one, which runs no hooks. */
    private static final String JANITOR =
            "trap '' INT HUP TERM; cat; bash \"$1/cephfs\" stop \"$1\"; rm -rf --one-file-system \"$1\"";

    private static CephFs cluster;
    private static AssertionError failureToStart;

    private final Path home;
    private final Path script;
    private final Map<String, Path> clients = new HashMap<>();

    private CephFs() throws IOException {
        home = Files.createTempDirectory("hintio-cephfs").toRealPath();
        script = Resource.copy("cephfs", home);
        Child.Running janitor =
                Child.of("sh", "-c", JANITOR, "janitor", home.toString()).start();
        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            try (janitor) {
                janitor.await();
            }
        }));
        run("start");
    }

    /** A new directory, through three clients that are coherent because the kernel keeps none of their pages. */
    public static synchronized SharedDirectory directory() {
        CephFs ceph = cluster();
        return new SharedDirectory(ceph.client("a"), ceph.client("b"), ceph.client("c")).fresh();
    }

    /** The same, but clients a and b use the kernel's page cache, as {@code ceph-fuse} does by default. */
    public static synchronized SharedDirectory directoryWithPageCache() {
        CephFs ceph = cluster();
        String cached = "--fuse_disable_pagecache=false";
        return new SharedDirectory(ceph.client("cached-a", cached), ceph.client("cached-b", cached), ceph.client("c"))
                .fresh();
    }

    static void requireMachine() {
        Stream.of("ceph", "ceph-mon", "ceph-osd", "ceph-mds", "ceph-fuse", "monmaptool", "python3")
                .forEach(Machine::requireProgram);
        Machine.require(Files.isWritable(Path.of("/dev/fuse")), "access to /dev/fuse");
        Machine.requireMounting();
    }

    private static CephFs cluster() {
        requireMachine();
        if (cluster == null && failureToStart == null) {
            try {
                cluster = new CephFs();
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            } catch (AssertionError e) {
                failureToStart = e;
            }
        }
        if (cluster == null) {
            throw new AssertionError("CephFS did not start", failureToStart);
        }
        return cluster;
    }

    private Path client(String name, String... options) {
        return clients.computeIfAbsent(name, unmounted -> {
            Path mount = home.resolve(name);
            run(
                    "mount",
                    Stream.concat(Stream.of(mount.toString()), Stream.of(options))
                            .toArray(String[]::new));
            return mount;
        });
    }

    private void run(String verb, String... arguments) {
        List<String> command = Stream.concat(
                        Stream.of("bash", script.toString(), verb, home.toString()), Stream.of(arguments))
                .toList();
        Child.of(command).deadline(Duration.ofMinutes(4)).run().succeeded();
    }
}
