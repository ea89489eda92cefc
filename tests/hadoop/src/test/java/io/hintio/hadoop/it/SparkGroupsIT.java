package io.hintio.hadoop.it;

import static org.assertj.core.api.Assertions.assertThat;

import examples.spark.Matrix;
import io.hintio.hadoop.it.SparkApp.Setup;
import io.hintio.hadoop.it.jobs.MatrixRetryJob;
import io.hintio.hadoop.it.jobs.ReplaceJob;
import io.hintio.hadoop.it.jobs.ReplaceJob.Fault;
import io.hintio.testing.Child;
import io.hintio.testing.Effort;
import io.hintio.testing.Machine;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Tasks that call the API, on two executors in JVMs of their own. */
class SparkGroupsIT {
    private static final String OLD = "old";

    @TempDir
    Path directory;

    static Stream<Arguments> sparks() {
        Stream<Arguments> always = Stream.of(
                Arguments.of(Host.SPARK_3_5, Setup.BUNDLE),
                Arguments.of(Host.SPARK_3_5, Setup.STOCK),
                Arguments.of(Host.SPARK_4_3, Setup.BUNDLE),
                Arguments.of(Host.SPARK_4_3, Setup.STOCK));
        Stream<Arguments> more =
                Stream.of(Arguments.of(Host.SPARK_4_0, Setup.BUNDLE), Arguments.of(Host.SPARK_4_0, Setup.STOCK));
        return Effort.LONG ? Stream.concat(always, more) : always;
    }

    @ParameterizedTest
    @MethodSource("sparks")
    void inTheExampleFourTasksWriteAMatrixAndThreeReadIt(Host host, Setup setup) {
        Path matrix = directory.resolve("matrix.npy");

        Printed printed = SparkApp.shared(host, setup, SparkApp.CLUSTER).run(Matrix.class, matrix, 4, 3);

        assertThat(printed.text().lines())
                .startsWith(
                        "rank 0 of 3 read 167 columns, whose sum is " + sumOfColumns(0, 167),
                        "rank 1 of 3 read 167 columns, whose sum is " + sumOfColumns(167, 334),
                        "rank 2 of 3 read 166 columns, whose sum is " + sumOfColumns(334, 500));
        assertThatNumpyFindsTheMatrix(matrix);
    }

    @Test
    void theProgramAndTheSnippetOfTheLastReleasesManualStillWork() {
        SparkApp spark = SparkApp.shared(Host.SPARK_3_5, Setup.STOCK, SparkApp.CLUSTER);
        Path matrix = directory.resolve("matrix.npy");
        Path rows = directory.resolve("rows.npy");

        assertThat(spark.run(examples.released.Matrix.class, matrix, 4, 3).text())
                .contains("rank 2 of 3 read 166 columns, whose sum is " + sumOfColumns(334, 500));
        assertThatNumpyFindsTheMatrix(matrix);

        spark.run(examples.released.RowsSnippet.class, rows);
        String check = "import numpy, sys; assert numpy.load(sys.argv[1]).tolist() == [[row] for row in range(8)]";
        Child.of(Machine.requireNumpy(), "-c", check, rows.toString()).run().succeeded();
    }

    @ParameterizedTest
    @EnumSource(names = {"SPARK_3_5", "SPARK_4_3"})
    void theExampleWritesTheSameWhenATaskFailsOnItsFirstAttempt(Host host) {
        Path matrix = directory.resolve("matrix.npy");

        SparkApp.shared(host, Setup.STOCK, SparkApp.CLUSTER)
                .run(MatrixRetryJob.class, matrix, directory.resolve("failed once"));

        assertThat(directory.toFile().list()).containsExactlyInAnyOrder("matrix.npy", "failed once");
        assertThatNumpyFindsTheMatrix(matrix);
    }

    @ParameterizedTest
    @EnumSource(names = "NO_BARRIER", mode = EnumSource.Mode.EXCLUDE)
    void afterAFailureTheNextAttemptFindsTheOldFileAndReplacesItWhole(Fault fault) throws IOException {
        Path file = Files.writeString(directory.resolve("file"), OLD);

        Printed printed = replace(file, fault, 1);

        List<List<String>> tasks = printed.all("task");
        assertThat(tasks)
                .as(printed.text())
                .extracting(task -> task.get(0) + " of " + task.get(1) + " found " + task.get(2))
                .containsExactlyInAnyOrder(
                        "0 of 4 found old", "1 of 4 found old", "2 of 4 found old", "3 of 4 found old");
        assertThat(tasks.stream().map(task -> task.get(3)).distinct())
                .as("JVMs")
                .hasSize(2);
        assertThat(Files.readString(file))
                .as("the number of one later attempt, throughout")
                .matches("([1-3])\\1{7}");
    }

    @Test
    void aStageThatFailsForGoodPublishesNothing() throws IOException {
        Path file = Files.writeString(directory.resolve("file"), OLD);

        Printed printed = replace(file, Fault.BETWEEN_THE_WRITES, Integer.MAX_VALUE);

        assertThat(printed.one("failed").get(0)).contains("has failed the maximum allowable number of times");
        assertThat(file).hasContent(OLD);
        assertThat(directory.toFile().list()).containsExactly("file");
    }

    @Test
    void aTaskOutsideABarrierStageIsToldSo() throws IOException {
        Path file = Files.writeString(directory.resolve("file"), OLD);

        assertThat(replace(file, Fault.NO_BARRIER, 0).one("failed").get(0))
                .contains("only a task of a barrier stage can join a group");
    }

    /** On the Spark that the fewest other tests share, since it loses an executor. */
    private static Printed replace(Path file, Fault fault, int failures) {
        return SparkApp.shared(Host.SPARK_3_5, Setup.STOCK, SparkApp.CLUSTER)
                .run(ReplaceJob.class, file, fault, failures);
    }

    private static long sumOfColumns(int from, int to) {
        return LongStream.range(0, 1001 * 500)
                .filter(index -> index % 500 >= from && index % 500 < to)
                .sum();
    }

    private static void assertThatNumpyFindsTheMatrix(Path file) {
        Child.of(Machine.requireNumpy(), "-c", """
                        import numpy, sys
                        expected = numpy.arange(1001 * 500, dtype=numpy.float64).reshape(1001, 500)
                        numpy.testing.assert_array_equal(numpy.load(sys.argv[1]), expected, strict=True)
                        """, file.toString()).run().succeeded();
    }
}
