package io.hintio.bridge.internal.cephfs;

import static io.hintio.core.Mode.CREATE;
import static io.hintio.core.Mode.READ;
import static io.hintio.core.Mode.REPLACE;
import static io.hintio.core.Mode.WRITE;
import static io.hintio.testing.Fixtures.failureOf;
import static org.assertj.core.api.Assertions.assertThat;

import io.hintio.BlockingFile;
import io.hintio.HintIO;
import io.hintio.ParallelFile;
import io.hintio.core.Errno;
import io.hintio.core.ErrorClass;
import io.hintio.core.Hint;
import io.hintio.core.HintIOException;
import io.hintio.core.Hints;
import io.hintio.core.Info;
import io.hintio.core.Stats;
import io.hintio.testing.CephFs;
import io.hintio.testing.Child;
import io.hintio.testing.ChildJvm;
import io.hintio.testing.Eventually;
import io.hintio.testing.Fixtures;
import java.io.Closeable;
import java.io.IOException;
import java.lang.ref.Reference;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** On a cluster that demands keys, and that the tests may disturb. */
class CephFsOwnClusterTest {
    private static final byte[] BYTES = Fixtures.randomBytes(100_000, 1);

    /** In the form of a key, and known to no cluster. */
    private static final String WRONG_KEY = "AQAAAAAAAAAAABAAMDEyMzQ1Njc4OWFiY2RlZg==";

    @TempDir
    static Path scratch;

    private static CephFs cluster;
    private static String jobsKey;

    @BeforeAll
    static void startCluster() throws IOException {
        cluster = CephFs.startWithKeys();
        cluster.ceph("osd", "pool", "create", "fast", "1");
        cluster.ceph("fs", "add_data_pool", "hintio", "fast");
        jobsKey = cluster.ceph(
                        "auth",
                        "get-or-create-key",
                        "client.job",
                        "mon",
                        "allow r",
                        "mds",
                        "allow rw path=/job",
                        "osd",
                        "allow rw pool=data")
                .strip();
        try (HintIO admin = start()) {
            admin.createDirectories("cephfs:/job").block();
        }
    }

    @AfterAll
    static void stopCluster() {
        if (cluster != null) {
            cluster.close();
        }
    }

    private static HintIO start(String... variables) {
        return HintIO.builder()
                .settings(Fixtures.settings(variables).with("CEPH_CONF", cluster.configuration()))
                .build();
    }

    /** A client that {@link #evict} can tell from all others by its root. */
    private static HintIO startIn(String root, String... variables) {
        try (HintIO admin = start()) {
            admin.createDirectories("cephfs:" + root).block();
        }
        return HintIO.builder()
                .settings(Fixtures.settings(variables)
                        .with("CEPH_CONF", cluster.configuration())
                        .with("HINTIO_CEPHFS_ROOT", root))
                .build();
    }

    private static void evict(String root) {
        cluster.ceph("tell", "mds.a", "client", "evict", "client_metadata.root=" + root);
    }

    private static String keyring(String name, String key) throws IOException {
        return Files.writeString(scratch.resolve(name), "[client.job]\n\tkey = " + key + "\n")
                .toString();
    }

    private static Hints write(HintIO io, String name, String... hints) {
        return io.withFile(
                        name,
                        WRITE.and(REPLACE),
                        Info.of(hints),
                        file -> file.write(0, ByteBuffer.wrap(BYTES)).thenReturn(file.hints()))
                .block();
    }

    private static byte[] stored(String name) {
        try (HintIO admin = start()) {
            return Fixtures.joined(admin.withFileMany(name, READ, ParallelFile::stream));
        }
    }

    @Test
    void aUserWorksWithinItsCaps() throws IOException {
        String keyring = keyring("good", jobsKey);
        try (HintIO job = start("HINTIO_CEPHFS_USER", "job", "HINTIO_CEPHFS_ROOT", "/job", "CEPH_KEYRING", keyring);
                HintIO outside = start("CEPH_ARGS", "--name client.job --key=" + jobsKey)) {
            Hint factor = write(job, "cephfs:/a", "striping_factor", "2")
                    .get("striping_factor")
                    .orElseThrow();

            assertThat(stored("cephfs:/job/a")).isEqualTo(BYTES);
            assertThat(factor.status()).isEqualTo(Hint.Status.UNUSED);
            assertThat(factor.reason()).contains("flag p");
            assertThat(failureOf(outside.stat("cephfs:/")))
                    .returns(ErrorClass.ACCESS, HintIOException::errorClass)
                    .hasMessageContaining("client.job may not use /");
        }
    }

    @ParameterizedTest
    @CsvSource({"killed, automatic", "exits, enable"})
    void aProcessThatEndsWithoutACloseKeepsWhatItWrote(String end, String buffering) {
        String root = "/" + end;
        startIn(root).close();

        try (Child.Running writer = ChildJvm.of(NeverCloses.class)
                .args(buffering)
                .env("CEPH_CONF", cluster.configuration())
                .env("HINTIO_CEPHFS_ROOT", root)
                .start()
                .awaitOutput("written")) {
            if (end.equals("killed")) {
                writer.kill();
            } else {
                writer.await().succeeded();
            }
        }
        evict(root);

        assertThat(stored("cephfs:" + root + "/flushed")).isEqualTo(BYTES);
        assertThat(stored("cephfs:" + root + "/reactive")).isEqualTo(BYTES);
        try (HintIO admin = start()) {
            assertThat(admin.stat("cephfs:" + root + "/mode").block().permissions())
                    .isEqualTo(0755);
            assertThat(admin.stat("cephfs:" + root + "/owner").block().owner()).isEqualTo("1234");
            assertThat(admin.stat("cephfs:" + root + "/times").block().modified())
                    .isEqualTo(NeverCloses.TIME);
        }
        if (end.equals("exits")) {
            assertThat(stored("cephfs:/exits/hook")).isEqualTo(BYTES);
            try (HintIO admin = start()) {
                assertThat(admin.stat("cephfs:/exits/hook").block().permissions())
                        .isEqualTo(0600);
            }
        }
    }

    static final class NeverCloses {
        static final Instant TIME = Instant.ofEpochSecond(1_000_000_000);

        public static void main(String[] args) throws IOException {
            HintIO io = HintIO.create();
            Info info = Info.of("hintio_buffering", args[0]);
            BlockingFile flushed = BlockingFile.open(io, Path.of("cephfs:/flushed"), WRITE.and(CREATE), info);
            BlockingFile late = BlockingFile.open(io, Path.of("cephfs:/hook"), WRITE.and(CREATE), info);
            flushed.write(0, ByteBuffer.wrap(BYTES));
            flushed.flush();
            io.open("cephfs:/reactive", WRITE.and(CREATE), info)
                    .flatMap(file -> file.write(0, ByteBuffer.wrap(BYTES)))
                    .block();
            for (String name : List.of("mode", "owner", "times")) {
                io.await(io.withFile("cephfs:/" + name, WRITE.and(CREATE), file -> file.setSize(1)));
            }
            io.await(io.setPermissions("cephfs:/mode", 0755));
            io.await(io.setOwner("cephfs:/owner", "1234", "1234"));
            io.await(io.setTimes("cephfs:/times", TIME, TIME));
            Runtime.getRuntime().addShutdownHook(new Thread(() -> {
                Eventually.until(
                        "hintio's own hooks",
                        () -> Thread.getAllStackTraces().keySet().stream()
                                .noneMatch(thread -> thread.getName().endsWith("-exit")));
                late.write(0, ByteBuffer.wrap(BYTES));
                io.await(io.setPermissions("cephfs:/hook", 0600));
                Reference.reachabilityFence(flushed);
            }));
            System.out.println("written");
            System.in.read();
        }
    }

    @Test
    void aHintNamesThePool() {
        try (HintIO io = start()) {
            Hint pool = write(io, "cephfs:/pooled", "hintio_data_pool", "fast")
                    .get("hintio_data_pool")
                    .orElseThrow();

            assertThat(pool).returns("fast", Hint::value).returns(Hint.Status.APPLIED, Hint::status);
            String object = Long.toHexString(
                            io.stat("cephfs:/pooled").block().identity().inode()) + ".00000000";
            assertThat(Child.of("rados", "-c", cluster.configuration(), "-p", "fast", "stat", object)
                            .run()
                            .succeeded()
                            .out())
                    .contains("size " + BYTES.length);
        }
    }

    @Test
    void aWrongMissingOrDamagedKeyIsNamedAndNeverShown() throws IOException {
        String damaged = jobsKey.substring(1);
        Path keyFile = Files.writeString(scratch.resolve("secret"), damaged + "\n");
        Path log = scratch.resolve("client.log");

        Child.Result result = ChildJvm.of(Attempts.class)
                .options("-Dorg.slf4j.simpleLogger.log.io.hintio=trace")
                .args(
                        cluster.configuration(),
                        "--id job --log-file " + log,
                        "-k " + keyring("wrong", WRONG_KEY),
                        "--key " + WRONG_KEY,
                        "-k " + scratch.resolve("none"),
                        "-k " + keyring("damaged", damaged),
                        "--key=" + damaged,
                        "--keyfile " + keyFile,
                        "-k " + Files.writeString(scratch.resolve("cut"), "[client.job]\nkey = " + jobsKey))
                .run()
                .succeeded();

        assertThat(result.out().lines())
                .satisfiesExactly(
                        line -> assertThat(line).contains("ACCESS", "do not accept client.job", "wrong)"),
                        line -> assertThat(line).contains("ACCESS", "do not accept client.job", "the option key"),
                        line -> assertThat(line)
                                .contains("client.job", "no readable keyring at " + scratch.resolve("none")),
                        line -> assertThat(line).contains("the keyring", "damaged Ceph key"),
                        line -> assertThat(line).contains("the option key", "damaged Ceph key"),
                        line -> assertThat(line).contains("the key file", "damaged Ceph key"),
                        line -> assertThat(line).contains("cut, whose last line has no line end"));
        assertThat(result.out() + result.err() + Files.readString(log))
                .doesNotContain(damaged.substring(16, 32), WRONG_KEY.substring(16, 32));
    }

    @Test
    void anEvictedClientReportsNoLostWriteAsDone() {
        // The client must still hold the writes when it is evicted, however slow the machine.
        String holdBack = "--client_oc_max_dirty_age=3600 --client_caps_release_delay=3600";
        try (HintIO io = startIn("/evicted", "CEPH_ARGS", holdBack)) {
            write(io, "cephfs:/kept");
            ParallelFile synced = io.open("cephfs:/synced", WRITE.and(CREATE)).block();
            ParallelFile closed = io.open("cephfs:/closed", WRITE.and(CREATE)).block();
            ParallelFile grown = io.open("cephfs:/grown", WRITE.and(CREATE)).block();
            ParallelFile replacing = io.open("cephfs:/kept", WRITE.and(REPLACE)).block();
            for (ParallelFile file : List.of(synced, closed, replacing)) {
                file.write(0, ByteBuffer.allocate(10)).block();
            }
            grown.setSize(10).block();

            evict("/evicted");

            for (var call : List.of(
                    synced.sync(), closed.close(), grown.close(), replacing.close(), io.stat("cephfs:/other"))) {
                assertThat(failureOf(call)).hasMessageContaining("has evicted this client");
            }
            synced.close().onErrorComplete().block();
        }
        assertThat(stored("cephfs:/evicted/kept")).isEqualTo(BYTES);
    }

    @Test
    void aClosedFileIsOnTheServersEvenIfTheJvmEndsWithItsHintIoOpen() {
        startIn("/abandoned").close();

        Child.Result result = ChildJvm.of(Abandons.class)
                .args()
                .env("CEPH_CONF", cluster.configuration())
                .env("HINTIO_CEPHFS_ROOT", "/abandoned")
                .run()
                .succeeded();
        // Otherwise the reader would wait a minute for the dead client's session to end.
        evict("/abandoned");

        assertThat(result.err()).isEmpty();
        assertThat(stored("cephfs:/abandoned/a")).isEqualTo(BYTES);
    }

    @Test
    void aMetadataServerThatStopsAnsweringIsAStalledMount() throws IOException {
        try (HintIO io = start("HINTIO_STALL_TIMEOUT", "200ms", "HINTIO_ON_STALL", "fail");
                HintIO late = start("HINTIO_CEPHFS_CONNECT_TIMEOUT", "2s")) {
            io.stat("cephfs:/").block();
            CompletableFuture<Void> waiting;
            try (Closeable paused = cluster.pause("mds.a")) {
                waiting = io.createDirectories("cephfs:/later").toFuture();
                Eventually.until(
                        "the stall is noticed",
                        () -> io.stats().mounts().stream().anyMatch(Stats.Mount::stalled));

                assertThat(failureOf(io.stat("cephfs:/job"))).hasMessageContaining("the mount cephfs: is stalled");
                assertThat(io.stat(scratch).block()).isNotNull();
                assertThat(failureOf(late.stat("cephfs:/")).errno()).contains(Errno.ETIMEDOUT);
            }
            assertThat(waiting).succeedsWithin(Eventually.PATIENCE);
            Eventually.until(
                    "a later call connects",
                    () -> late.stat("cephfs:/later").onErrorComplete().block() != null);
        }
    }

    @Test
    void closingDoesNotWaitForEverForAServerThatIsGone() throws IOException {
        HintIO io = start("HINTIO_CEPHFS_CONNECT_TIMEOUT", "2s");
        Eventually.until(
                "it has connected", () -> io.stat("cephfs:/").onErrorComplete().block() != null);

        try (Closeable paused = cluster.pause("mds.a")) {
            assertThat(io.closeAsync().toFuture()).succeedsWithin(Eventually.PATIENCE);
        }
    }

    static final class Attempts {
        public static void main(String[] arguments) {
            for (String own : List.of(arguments).subList(2, arguments.length)) {
                try (HintIO io = HintIO.builder()
                        .settings(Fixtures.settings("CEPH_CONF", arguments[0], "CEPH_ARGS", arguments[1] + " " + own))
                        .build()) {
                    HintIOException failure = failureOf(io.stat("cephfs:/"));
                    System.out.println(failure.errorClass() + " " + failure.getMessage());
                    failure.printStackTrace();
                }
            }
        }
    }

    static final class Abandons {
        public static void main(String[] arguments) {
            HintIO.create()
                    .withFile("cephfs:/a", WRITE.and(CREATE), file -> file.write(0, ByteBuffer.wrap(BYTES)))
                    .block();
            System.exit(0);
        }
    }
}
