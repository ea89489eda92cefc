package io.hintio.hadoop;

import static org.assertj.core.api.Assertions.assertThat;

import io.hintio.HintIO;
import io.hintio.testing.Effort;
import io.hintio.testing.Fixtures;
import io.hintio.testing.Machine;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.FilterFileSystem;
import org.apache.hadoop.fs.LocalFileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Random calls on hintio and on Hadoop's own file systems give the same answers and leave the same trees. */
class DifferentialTest {
    private static final int CALLS_PER_TREE = 100;

    @TempDir
    java.nio.file.Path directory;

    @ParameterizedTest
    @CsvSource({"'uring,posix', RAW", "'uring,posix', RAW_WITHOUT_SUMS", "'uring,posix', LOCAL", "nio, LOCAL"})
    @Timeout(value = 1, unit = TimeUnit.HOURS)
    void hintioAnswersAsStockDoes(String drivers, RandomCalls.Peer peer) throws IOException {
        // Only root can look into every tree that the calls leave.
        Machine.require(System.getProperty("user.name").equals("root"), "root");
        try (HintIO io = unprivileged(drivers)) {
            for (int tree = 0; tree < Effort.of(1000, 34_000) / CALLS_PER_TREE; tree++) {
                long seed = Objects.hash(Effort.SEED, drivers, peer.ordinal(), tree);
                Configuration conf = new Configuration(false);
                conf.set(
                        "fs.permissions.umask-mode",
                        List.of("022", "022", "022", "002", "027").get(tree % 5));
                conf.set("fs.hintio.checksums", peer == RandomCalls.Peer.LOCAL ? "all" : "none");
                boolean raw = peer == RandomCalls.Peer.RAW;
                HintFileSystem hintio = FileSystemFixture.initialized(new HintFileSystem(io), conf);
                FileSystem plain = FileSystemFixture.initialized(
                        peer == RandomCalls.Peer.LOCAL ? new LocalFileSystem() : new RawLocalFileSystem(), conf);
                FileSystem stock = raw ? plain : new SparingFiles(plain);
                try (Twin ours = new Twin(raw ? hintio.getRaw() : hintio, directory.resolve(tree + "/ours"));
                        Twin theirs = new Twin(stock, directory.resolve(tree + "/stock"))) {
                    compare(
                            ours,
                            theirs,
                            new RandomCalls(new Random(seed), theirs, peer),
                            "seed " + Effort.SEED + ", tree " + tree);
                }
            }
        }
    }

    /** Stock with the one rule that HDFS has and it lacks. */
    private static final class SparingFiles extends FilterFileSystem {
        SparingFiles(FileSystem stock) {
            super(stock);
        }

        @Override
        public boolean rename(Path source, Path target) throws IOException {
            boolean taken =
                    exists(source) && exists(target) && getFileStatus(target).isFile();
            return !taken && super.rename(source, target);
        }
    }

    /** Threads inherit what their maker may do. */
    static HintIO unprivileged(String drivers) {
        Unprivileged unprivileged = new Unprivileged();
        try (unprivileged) {
            return HintIO.builder()
                    .settings(Fixtures.settings("HINTIO_DRIVERS", drivers))
                    .build();
        }
    }

    private static void compare(Twin ours, Twin stock, RandomCalls calls, String origin) throws IOException {
        List<String> log = new ArrayList<>();
        for (int call = 0; call < CALLS_PER_TREE; call++) {
            // Without streams, stock's renames by copying can be compared too.
            if (call % 25 == 0) {
                for (Twin side : List.of(ours, stock)) {
                    side.close();
                    Arrays.fill(side.readers, null);
                    Arrays.fill(side.writers, null);
                }
            }
            List<String> before = stock.tree();
            RandomCalls.Step step = calls.next();
            log.add(step.text());
            String where = step.text() + " (" + origin + ") on " + before + " after " + log;

            String expected = stock.outcome(step.call());
            String actual = ours.outcome(step.call());
            assertThat(actual).as("%s", where).isEqualTo(expected);
            assertThat(ours.tree()).as("%s", where).isEqualTo(stock.tree());
        }
    }
}
