package io.hintio.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.function.UnaryOperator;

/**
 * Times the same commands on CephFS through the {@code cephfs} driver and through {@code ceph-fuse}. Each trial has a
 * new client, so neither side finds anything in a cache. The driver's time includes connecting, and the mount's does not.
 *
 * @param root the checkout
 * @param data the directory that {@code bench/run} has prepared
 */
record CephTrials(Path root, Path data) {
    /** The servers hold 4 GiB in memory, and free a deleted file's room only after a while. */
    private static final int LARGE_MIB = 512;

    /** Less than the client's cache of 200 MiB. */
    private static final int RANDOM_MIB = 64;

    /** How the command reaches the files. */
    enum Way {
        DRIVER,
        MOUNT
    }

    private interface Work {
        /**
         * Runs the work and returns its rate. {@code name} turns the name of a file at the top of CephFS into the path
         * that the command needs.
         */
        double rate(UnaryOperator<String> name) throws Exception;
    }

    boolean available() {
        return cluster().isRunning();
    }

    Trial largeWrite(Way way) {
        return trial("large write", way, name -> {
            String source = localFile(LARGE_MIB).toString();
            double rate = LARGE_MIB / seconds("copy", source, name.apply("written"));
            // Empty the file, which frees the servers' memory at once. A delete would free it only later.
            cluster().onNewMount(mount -> Files.write(mount.resolve("written"), new byte[0]));
            return rate;
        });
    }

    Trial largeRead(Way way) {
        return trial("large read", way, name -> {
            store("large", LARGE_MIB);
            return LARGE_MIB / seconds("copy", name.apply("large"), "/dev/null");
        });
    }

    Trial randomReads(Way way) {
        return trial("random reads", way, name -> {
            store("random", RANDOM_MIB);
            return Contenders.lastFigure(command("bench", "random", name.apply("random")))
                    .rate();
        });
    }

    /** Times a copy of a tree from the local disk to CephFS, or back from CephFS with a new client. */
    Trial treeCopy(Way way, boolean toCephFs) {
        return trial(toCephFs ? "tree copy in" : "tree copy out", way, name -> {
            Path local = Files.createTempDirectory(data, "ceph-tree");
            if (toCephFs) {
                TreeTrials.writeTree(local);
            } else {
                cluster().onNewMount(TreeTrials::writeTree);
            }
            String from = toCephFs ? local.resolve("tree").toString() : name.apply("tree");
            String to = toCephFs
                    ? name.apply(local.getFileName().toString())
                    : local.resolve("copy").toString();
            return TreeTrials.FILES / seconds("copy", "--recursive", from, to);
        });
    }

    private Trial trial(String what, Way way, Work work) {
        Callable<Double> rate = way == Way.DRIVER
                ? () -> work.rate(name -> "cephfs:/" + name)
                : () -> cluster()
                        .onNewMount(
                                mount -> work.rate(name -> mount.resolve(name).toString()));
        return new Trial(
                what + (way == Way.DRIVER ? " through cephfs:" : " through ceph-fuse"),
                () -> Trial.Figures.ofRate(rate.call()));
    }

    private void store(String name, int mib) throws Exception {
        cluster()
                .onNewMount(mount ->
                        Files.exists(mount.resolve(name)) ? mount : Files.copy(localFile(mib), mount.resolve(name)));
    }

    private Path localFile(int mib) throws IOException {
        Path file = data.resolve("ceph-" + mib + ".dat");
        if (!Files.exists(file)) {
            byte[] block = new byte[1 << 20];
            new Random(1).nextBytes(block);
            try (var out = Files.newOutputStream(file)) {
                for (int written = 0; written < mib; written++) {
                    out.write(block);
                }
            }
        }
        return file;
    }

    private double seconds(String... arguments) throws IOException, InterruptedException {
        Programs.output(List.of("sync", "--file-system", data.toString()));
        long began = System.nanoTime();
        Programs.output(command(arguments));
        return (System.nanoTime() - began) / 1e9;
    }

    private List<String> command(String... arguments) {
        List<String> words = new ArrayList<>(List.of(
                "env",
                "CEPH_CONF=" + cluster().configuration(),
                root.resolve("hintio").toString()));
        words.addAll(List.of(arguments));
        return words;
    }

    private CephCluster cluster() {
        return new CephCluster(root, data.resolve("ceph"));
    }
}
