package io.hintio.testing;

import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A real CephFS on loopback, mounted through {@code ceph-fuse}. The first test that asks starts it, and it ends with
 * the JVM. Where the machine cannot run it, the test is skipped.
 */
public final class CephFs implements AutoCloseable {
    /** Its input ends with this JVM, even a killed one, which runs no hooks. */
    private static final String JANITOR =
            "trap '' INT HUP TERM; cat; bash \"$1/cephfs\" stop \"$1\"; rm -rf --one-file-system \"$1\"";

    private static CephFs cluster;
    private static AssertionError failureToStart;

    private final Path home;
    private final Path script;
    private final Child.Running janitor;
    private final Map<String, Path> clients = new HashMap<>();
    private boolean closed;

    private CephFs(String authentication) throws IOException {
        home = Files.createTempDirectory("hintio-cephfs").toRealPath();
        script = Resource.copy("cephfs", home);
        janitor = Child.of("sh", "-c", JANITOR, "janitor", home.toString()).start();
        Runtime.getRuntime().addShutdownHook(new Thread(this::close));
        run("start", authentication);
    }

    /** A further cluster, which demands keys. It is the caller's to disturb and to close. */
    public static CephFs startWithKeys() throws IOException {
        requireMachine();
        return new CephFs("cephx");
    }

    /** The name for the {@code cephfs} driver of what a client of the shared cluster has at this path. */
    public static synchronized Path withoutMount(Path mounted) {
        Path inHome = cluster().home.relativize(mounted);
        return Path.of("cephfs:").resolve(inHome.subpath(1, inHome.getNameCount()));
    }

    /** The value of {@code CEPH_CONF} for the shared cluster. */
    public static synchronized String sharedConfiguration() {
        return cluster().configuration();
    }

    public String configuration() {
        return home.resolve("ceph.conf").toString();
    }

    /** Runs Ceph's own command as the administrator, and gives what it prints. */
    public String ceph(String... arguments) {
        return Child.of(Stream.concat(Stream.of("ceph"), Stream.of(arguments)).toList())
                .env("CEPH_CONF", configuration())
                .run()
                .succeeded()
                .out();
    }

    /** Stops a server such as {@code mds.a}, which then answers nothing, until the result is closed. */
    public Closeable pause(String server) throws IOException {
        String pid = Files.readString(home.resolve(server + ".pid")).strip();
        Child.of("sh", "-c", "kill -STOP " + pid).run().succeeded();
        return () -> Child.of("sh", "-c", "kill -CONT " + pid).run().succeeded();
    }

    @Override
    public synchronized void close() {
        if (!closed) {
            closed = true;
            try (janitor) {
                janitor.await();
            }
        }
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

    /** A new directory, through each of so many coherent clients. */
    public static synchronized List<Path> directoryOn(int clients) {
        Path name = directory().a().getFileName();
        return IntStream.range(0, clients)
                .mapToObj(index ->
                        cluster().client(Character.toString('a' + index)).resolve(name))
                .toList();
    }

    static void requireMachine() {
        Machine.requireFullRun();
        Stream.of("ceph", "ceph-mon", "ceph-osd", "ceph-mds", "ceph-fuse", "monmaptool", "python3")
                .forEach(Machine::requireProgram);
        Machine.require(Files.isWritable(Path.of("/dev/fuse")), "access to /dev/fuse");
        Machine.requireMounting();
    }

    private static CephFs cluster() {
        requireMachine();
        if (cluster == null && failureToStart == null) {
            try {
                cluster = new CephFs("none");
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
        // The metadata server flushes its log at each tick, and some calls of other clients wait for that.
        Child.of(command)
                .env("CEPH_ARGS", "--mds-tick-interval=0.1")
                .deadline(Duration.ofMinutes(4))
                .run()
                .succeeded();
    }
}
