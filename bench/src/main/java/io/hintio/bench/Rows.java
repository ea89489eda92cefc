package io.hintio.bench;

import static io.hintio.bench.Row.Measure.BYTES;
import static io.hintio.bench.Row.Measure.CPU;
import static io.hintio.bench.Row.Measure.KIB;
import static io.hintio.bench.Row.Measure.MIB;
import static io.hintio.bench.Row.Measure.MILLIS;
import static io.hintio.bench.Row.Measure.P99;
import static io.hintio.bench.Row.Measure.PASSES;
import static io.hintio.bench.Row.Measure.THOUSANDS;

import io.hintio.bench.jmh.Archive;
import io.hintio.bench.jmh.IndexSearch;
import io.hintio.bench.jmh.OpenClose;
import io.hintio.bench.jmh.RandomRead;
import io.hintio.bench.jmh.Scaling;
import io.hintio.bench.jmh.Sequential;
import io.hintio.bench.jmh.StreamScaling;
import io.hintio.bench.jmh.StridedRead;
import io.hintio.bench.jmh.TcpScaling;
import io.hintio.bench.jmh.TreeScaling;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;

/** Every comparison, with its target. */
final class Rows {
    private static final String ASYNC_FILE = "AsyncFile";

    private final Contenders contenders;
    private final List<Row> rows = new ArrayList<>();
    private String topic = "";

    private Rows(Contenders contenders) {
        this.contenders = contenders;
    }

    static List<Row> all(Contenders contenders, TreeTrials trees, CephTrials ceph, CephCluster cluster) {
        Rows table = new Rows(contenders);
        table.random();
        table.sequential();
        table.open();
        table.rows.addAll(ParallelRows.all(contenders, cluster));
        table.strided();
        table.scaling();
        table.tree(trees);
        table.cephfs(ceph);
        table.provider();
        table.smallCalls(3_000, 0.5);
        table.smallCalls(100_000, 0.85);
        return table.rows;
    }

    private void random() {
        topic = "random";
        Trial command = contenders.benchRandom(false);
        Trial asyncFile = jmh(RandomRead.class, "asyncFile");
        Trial mono = jmh(RandomRead.class, "hintio");
        Trial direct = contenders.benchRandom(true);
        Trial fio = contenders.fioRandom(false, 32);
        Trial ringless = jmh(RandomRead.class, "hintio", "variable=HINTIO_DRIVERS=^uring");
        add("Cached random reads, bench random", command, "fio", fio, THOUSANDS, 0.95);
        add("Cached random reads, a Mono each", mono, ASYNC_FILE, asyncFile, THOUSANDS, 0);
        add("CPU time per read", mono, ASYNC_FILE, asyncFile, CPU, 1 / 3.0);
        add("p99 latency of a read", mono, ASYNC_FILE, asyncFile, P99, 0);
        add("Allocation per read", mono, ASYNC_FILE, asyncFile, BYTES, 0);
        add("Cached random reads without io_uring", ringless, ASYNC_FILE, asyncFile, THOUSANDS, 1.5);
        List<Trial> fioDirect = List.of(contenders.fioRandom(true, 4), contenders.fioRandom(true, 32));
        rows.add(new Row(topic, "O_DIRECT random reads", direct, "fio", fioDirect, THOUSANDS, 0.95));
        add(
                "O_DIRECT random reads",
                direct,
                "AsynchronousFileChannel",
                jmh(RandomRead.class, "asynchronousFileChannel", "direct=true"),
                THOUSANDS,
                1.7);
    }

    private void sequential() {
        topic = "sequential";
        Trial scan = jmh(Sequential.class, "hintioScan");
        Trial stream = jmh(Sequential.class, "asyncFileStream");
        add("Scan of 1 GiB", scan, "fio", contenders.fioScan(), MIB, 0.9);
        add("Scan of 1 GiB", scan, ASYNC_FILE, stream, MIB, 5);
        Trial write = contenders.jmh(contenders.local(), Pace.ONE_BY_ONE, Sequential.class, "hintioWrite");
        add("Write of 1 GiB", write, "fio", contenders.fioWrite(), MIB, 0.9);
    }

    private void open() {
        topic = "open";
        Trial hintio = jmh(OpenClose.class, "hintio");
        Trial vertx = jmh(OpenClose.class, "vertx");
        add("Open under a 20-line hint file, and close", hintio, "Vert.x", vertx, THOUSANDS, 1.2);
        add(
                "Open under a 20-line hint file, and close",
                hintio,
                "blocking FileChannel",
                jmh(OpenClose.class, "fileChannel"),
                THOUSANDS,
                0);
        add("Allocation per open and close", hintio, "Vert.x", vertx, BYTES, 0);
        topic = "start";
        String peer = "Vert.x with Reactor";
        Trial start = contenders.firstByte("vertx");
        Trial blocking = contenders.firstByte("blocking");
        Trial reactive = contenders.firstByte("hintio");
        add("JVM start to first byte, reactive", reactive, peer, start, MILLIS, 1);
        addFloor(contenders.firstByte("reactive-floor"));
        add("JVM start to first byte, blocking", blocking, peer, start, MILLIS, 0.5);
        addFloor(contenders.firstByte("blocking-floor"));
        add("JVM start to first byte, blocking", blocking, "FileChannel", contenders.firstByte("jdk"), MILLIS, 0);
        add("A whole hintio copy of a small file", contenders.smallCopy(), peer + ", first byte", start, MILLIS, 0.4);
    }

    private void strided() {
        topic = "strided";
        for (boolean slow : List.of(false, true)) {
            for (boolean dense : List.of(true, false)) {
                Function<String, Trial> with = sieving -> contenders.jmh(
                        slow ? contenders.slow() : contenders.local(),
                        slow || dense ? Pace.COPYING : Pace.COMPILING,
                        StridedRead.class,
                        "hintio",
                        "stride=" + (dense ? 8192 : 2 << 20),
                        "sieving=" + sieving);
                String work = "Strided read, " + (dense ? "dense" : "sparse") + (slow ? ", slowfs" : "");
                List<Trial> forced = List.of(with.apply("enable"), with.apply("disable"));
                rows.add(new Row(
                        topic, work, with.apply("automatic"), "the better forced setting", forced, PASSES, 0.85));
            }
        }
    }

    private void scaling() {
        topic = "scaling";
        for (String what : List.of("ranges", "ranks", "files")) {
            tenTimes(what, times -> jmh(Scaling.class, what, times));
        }
        topic = "scaling-tree";
        tenTimes("entries of a tree", times -> jmh(TreeScaling.class, "walk", times));
        topic = "scaling-streams";
        String budget = "variable=" + StreamScaling.BUDGET;
        tenTimes("streams under one budget", times -> jmh(StreamScaling.class, "copy", times, budget));
        topic = "scaling-tcp";
        tenTimes("ranks over TCP", times -> jmh(TcpScaling.class, "ranks", times));
    }

    /**
     * Compares some work with ten times as much. {@code trial} makes a trial from the JMH parameter that sets the size.
     */
    private void tenTimes(String what, Function<String, Trial> trial) {
        Trial large = trial.apply("times=10");
        Trial small = trial.apply("times=1");
        add("Time for ten times the " + what, large, "a tenth of them", small, MILLIS, 10);
        add("Allocation for ten times the " + what, large, "a tenth of them", small, KIB, 10);
    }

    private void tree(TreeTrials trees) {
        topic = "tree";
        for (TreeTrials.Storage storage : trees.available()) {
            String where = ", " + storage.label;
            Trial copy = trees.hintioCopy(storage, false);
            boolean aimed = storage != TreeTrials.Storage.LOCAL;
            if (storage == TreeTrials.Storage.SLOWFS || storage == TreeTrials.Storage.CACHED_SLOWFS) {
                add("Tree copy" + where, copy, "rclone", trees.rclone(storage, false), THOUSANDS, 1.5);
                addFloor(trees.floorCopy(storage, false));
                Trial again = trees.hintioCopy(storage, true);
                add(
                        "Tree copy with nothing to do" + where,
                        again,
                        "rclone",
                        trees.rclone(storage, true),
                        THOUSANDS,
                        0.8);
                addFloor(trees.floorCopy(storage, true));
            } else {
                add("Tree copy" + where, copy, "cp -a", trees.cp(storage), THOUSANDS, aimed ? 1.5 : 0);
                addFloor(trees.floorCopy(storage, false));
            }
            add(
                    "Tree listing" + where,
                    trees.hintioList(storage),
                    "find -ls",
                    trees.find(storage),
                    THOUSANDS,
                    aimed ? 1 : 0);
            if (storage == TreeTrials.Storage.CEPHFS || storage == TreeTrials.Storage.LOCAL) {
                addFloor(trees.floorList(storage));
            }
        }
    }

    private void cephfs(CephTrials ceph) {
        topic = "cephfs";
        if (ceph.available()) {
            againstCephFuse("Large read", ceph::largeRead, MIB, 1);
            againstCephFuse("Large write", ceph::largeWrite, MIB, 1);
            againstCephFuse("Random reads", ceph::randomReads, THOUSANDS, 1.5);
            againstCephFuse("Tree of small files, copied in", way -> ceph.treeCopy(way, true), THOUSANDS, 1.5);
            againstCephFuse("Tree of small files, copied out", way -> ceph.treeCopy(way, false), THOUSANDS, 1.5);
        }
    }

    private void againstCephFuse(
            String work, Function<CephTrials.Way, Trial> trial, Row.Measure measure, double target) {
        add(
                work + ", cephfs:",
                trial.apply(CephTrials.Way.DRIVER),
                "the same through ceph-fuse",
                trial.apply(CephTrials.Way.MOUNT),
                measure,
                target);
    }

    private void provider() {
        topic = "provider";
        provider("Provider: read a zip", contenders.local(), Archive.class, "read", PASSES, 0.9, 0.9);
        provider("Provider: write a zip", contenders.local(), Archive.class, "write", PASSES, 0, 0);
        provider(
                "Provider: search a Lucene index",
                contenders.local(),
                IndexSearch.class,
                "search",
                THOUSANDS,
                0.9,
                0.9);
        provider(
                "Provider: read a zip, slowfs with caches",
                contenders.slowCached(),
                Archive.class,
                "read",
                PASSES,
                0.9,
                0.9);
        provider(
                "Provider: write a zip, slowfs with caches",
                contenders.slowCached(),
                Archive.class,
                "write",
                PASSES,
                0.9,
                0.9);
    }

    private void provider(
            String work,
            Path directory,
            Class<?> type,
            String method,
            Row.Measure measure,
            double target,
            double targetWithBuffers) {
        Function<String, Trial> with =
                provider -> contenders.jmh(directory, Pace.COMPILING, type, method, "provider=" + provider);
        Trial jdk = with.apply("file");
        add(work, with.apply("hintio"), "the default provider", jdk, measure, target);
        add(work + ", with buffers", with.apply("buffering"), "the default provider", jdk, measure, targetWithBuffers);
    }

    private void smallCalls(int files, double target) {
        topic = "small-calls";
        String work = String.format(Locale.ROOT, "Provider: small calls on %,d files, tmpfs", files);
        Trial ours = contenders.smallCalls("hintio", files);
        add(work, ours, "the default provider", contenders.smallCalls("file", files), THOUSANDS, target);
        addFloor(contenders.smallCalls("floor", files));
    }

    private Trial jmh(Class<?> type, String method, String... parameters) {
        return contenders.jmh(contenders.local(), Pace.COMPILING, type, method, parameters);
    }

    private void add(String work, Trial ours, String peerName, Trial peer, Row.Measure measure, double target) {
        rows.add(new Row(topic, work, ours, peerName, List.of(peer), measure, target));
    }

    /** For the row that was added last. */
    private void addFloor(Trial floor) {
        rows.add(rows.remove(rows.size() - 1).withFloor(floor));
    }
}
