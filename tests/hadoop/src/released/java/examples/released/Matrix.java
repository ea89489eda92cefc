package examples.released;

import io.hintio.HintIO;
import io.hintio.array.ArrayPart;
import io.hintio.array.ElementType;
import io.hintio.array.Npy;
import io.hintio.core.Mode;
import io.hintio.group.Group;
import io.hintio.spark.SparkGroups;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.apache.spark.BarrierTaskContext;
import org.apache.spark.SparkContext;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;

/**
 * Spark's tasks write their rows into one matrix, which NumPy opens with {@code numpy.load}. Then another number of
 * tasks reads it back by columns. The arguments are the file, the number of writers and the number of readers.
 */
public class Matrix {
    private static final int ROWS = 1001;
    private static final int COLUMNS = 500;

    /** Run it with {@code spark-submit}, as docs/spark.md says. */
    public static void main(String[] args) {
        JavaSparkContext spark = JavaSparkContext.fromSparkContext(SparkContext.getOrCreate());
        write(rows(spark, Integer.parseInt(args[1])), args[0]);
        describeColumns(spark, Integer.parseInt(args[2]), args[0]).forEach(System.out::println);
    }

    /** Each element is its own index in the matrix. */
    public static JavaRDD<double[]> rows(JavaSparkContext spark, int partitions) {
        return spark.parallelize(IntStream.range(0, ROWS).boxed().toList(), partitions)
                .map(row -> IntStream.range(row * COLUMNS, (row + 1) * COLUMNS)
                        .asDoubleStream()
                        .toArray());
    }

    /** If a task fails, Spark runs them all again. The file appears whole or not at all. */
    public static void write(JavaRDD<double[]> rows, String path) {
        SparkGroups.run(rows, (group, mine) -> {
            DoubleStream.Builder collected = DoubleStream.builder();
            mine.forEachRemaining(row -> Arrays.stream(row).forEach(collected));
            double[] values = collected.build().toArray();
            ArrayPart part = placeRows(values.length / COLUMNS);
            try (HintIO io = HintIO.create()) {
                return io.withFile(
                                group,
                                path,
                                Mode.WRITE.and(Mode.REPLACE),
                                file -> Npy.write(file, ElementType.DOUBLE, part, values))
                        .block();
            }
        });
    }

    /** Partitions may differ in size, so a task's rows start where those of the tasks before it end. */
    private static ArrayPart placeRows(int count) {
        BarrierTaskContext task = BarrierTaskContext.get();
        long[] counts = Arrays.stream(task.allGather(Integer.toString(count)))
                .mapToLong(Long::parseLong)
                .toArray();
        long first = Arrays.stream(counts, 0, task.partitionId()).sum();
        long[] shape = {Arrays.stream(counts).sum(), COLUMNS};
        return ArrayPart.box(shape, new long[] {first, 0}, new long[] {count, COLUMNS});
    }

    private static List<String> describeColumns(JavaSparkContext spark, int readers, String path) {
        JavaRDD<String> tasks = spark.parallelize(Collections.nCopies(readers, path), readers);
        return SparkGroups.run(tasks, (group, unused) -> describeMyColumns(group, path));
    }

    private static String describeMyColumns(Group group, String path) {
        try (HintIO io = HintIO.create()) {
            return io.withFile(
                            group,
                            path,
                            Mode.READ,
                            file -> Npy.open(file, ElementType.DOUBLE).flatMap(matrix -> {
                                int[] grid = {1, group.size()};
                                ArrayPart part = ArrayPart.block(matrix.shape(), grid, group.rank());
                                return matrix.readAll(part, new double[part.length()])
                                        .map(values -> "%s read %d columns, whose sum is %.0f"
                                                .formatted(
                                                        group,
                                                        part.counts()[1],
                                                        Arrays.stream(values).sum()));
                            }))
                    .block();
        }
    }
}
