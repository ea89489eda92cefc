package io.hintio.hadoop;

import static org.assertj.core.api.Assertions.assertThat;

import io.hintio.HintIO;
import io.hintio.testing.SlowFs;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.LocalFileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.apache.parquet.bytes.HeapByteBufferAllocator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/**
 * Times Parquet on hintio and on Hadoop's two local file systems, in turns. It is no part of the build's tests: run it
 * with {@code -Dtest=ParquetBenchmark}. A ratio is the median, over the rounds, of the other's time over hintio's.
 */
class ParquetBenchmark {
    private static final int WRITTEN_ROWS = 106_000;
    private static final int SCANNED_ROWS = 1_056_000;
    private static final int SMALL_ROWS = 100;
    private static final int SMALL_FILES = 500;

    private final List<FileSystem> contenders = new ArrayList<>();

    private interface Work {
        void on(FileSystem fs) throws IOException;
    }

    @Test
    @Timeout(value = 1, unit = TimeUnit.HOURS)
    void besideHadoopsOwn(@TempDir java.nio.file.Path scratch) throws IOException {
        try (SlowFs slow = SlowFs.mount(scratch, Duration.ofMillis(1), Duration.ofMillis(1));
                HintIO io = HintIO.create();
                HintFileSystem hintio = new HintFileSystem(io)) {
            for (FileSystem fs : List.of(hintio, new LocalFileSystem(), new RawLocalFileSystem())) {
                contenders.add(FileSystemFixture.initialized(fs, new Configuration()));
            }
            Path disk = new Path(slow.backing().toString());
            prepare(disk);
            System.out.println("Driver: " + hintio.hints(disk).driver());
            System.out.println("| Median ms | hintio | `LocalFileSystem` | ratio | `RawLocalFileSystem` | ratio |");
            System.out.println("|---|---|---|---|---|---|");
            // The turns on the disk also warm the JVM for the few that the slow storage leaves time for.
            measureAll("disk", disk, 3, 9, 9);
            measureAll("slowfs at 1 ms", new Path(slow.path().toString()), 0, 3, 7);
        }
    }

    /** The stock file system writes the input, so that it finds the checksum files that it would in use. */
    private void prepare(Path directory) throws IOException {
        FileSystem stock = contenders.get(1);
        ParquetFiles.write(stock, new Path(directory, "large"), SCANNED_ROWS);
        ParquetFiles.write(stock, new Path(directory, "small0"), SMALL_ROWS);
        java.nio.file.Path local = java.nio.file.Path.of(directory.toString());
        for (int i = 1; i < SMALL_FILES; i++) {
            Files.copy(local.resolve("small0"), local.resolve("small" + i));
            Files.copy(local.resolve(".small0.crc"), local.resolve(".small" + i + ".crc"));
        }
    }

    private void measureAll(String storage, Path directory, int warmUps, int rounds, int scanRounds)
            throws IOException {
        long smallSum = ParquetFiles.expectedSum(SMALL_ROWS);
        long largeSum = ParquetFiles.expectedSum(SCANNED_ROWS);
        AtomicInteger written = new AtomicInteger();
        measure("Write 34 MB, " + storage, warmUps, rounds, fs -> {
            Path path = new Path(directory, "written" + written.incrementAndGet());
            ParquetFiles.write(fs, path, WRITTEN_ROWS);
            fs.delete(path, false);
        });
        measure("Read 500 small files, " + storage, warmUps, rounds, fs -> {
            for (int i = 0; i < SMALL_FILES; i++) {
                assertThat(sum(fs, new Path(directory, "small" + i))).isEqualTo(smallSum);
            }
        });
        measure(
                "Scan 5 of 40 columns of 338 MB, " + storage,
                warmUps,
                scanRounds,
                fs -> assertThat(sum(fs, new Path(directory, "large"))).isEqualTo(largeSum));
    }

    private static long sum(FileSystem fs, Path path) throws IOException {
        return ParquetFiles.sum(fs, path, HeapByteBufferAllocator.getInstance());
    }

    private void measure(String name, int warmUps, int rounds, Work work) throws IOException {
        double[][] millis = new double[contenders.size()][rounds];
        for (int round = -warmUps; round < rounds; round++) {
            for (int turn = 0; turn < contenders.size(); turn++) {
                int contender = Math.floorMod(round + turn, contenders.size());
                long began = System.nanoTime();
                work.on(contenders.get(contender));
                if (round >= 0) {
                    millis[contender][round] = (System.nanoTime() - began) / 1e6;
                }
            }
        }
        StringBuilder row = new StringBuilder(String.format(Locale.ROOT, "| %s | %.0f |", name, median(millis[0])));
        for (double[] other : List.of(millis[1], millis[2])) {
            double[] ratios = IntStream.range(0, rounds)
                    .mapToDouble(round -> other[round] / millis[0][round])
                    .toArray();
            row.append(String.format(Locale.ROOT, " %.0f | %.2f |", median(other), median(ratios)));
        }
        System.out.println(row);
    }

    private static double median(double[] values) {
        return Arrays.stream(values).sorted().toArray()[values.length / 2];
    }
}
