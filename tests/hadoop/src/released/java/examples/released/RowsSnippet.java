package examples.released;

import static io.hintio.core.Mode.REPLACE;
import static io.hintio.core.Mode.WRITE;

import io.hintio.HintIO;
import io.hintio.array.ArrayPart;
import io.hintio.array.ElementType;
import io.hintio.array.Npy;
import io.hintio.spark.SparkGroups;
import java.util.Iterator;
import java.util.List;
import org.apache.spark.SparkContext;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;

/** The snippet of the last release's Spark page. Four tasks write two rows each to the file that is the argument. */
public final class RowsSnippet {
    public static void main(String[] args) {
        String path = args[0];
        long[] shape = {8, 1};
        JavaRDD<Double> rows = JavaSparkContext.fromSparkContext(SparkContext.getOrCreate())
                .parallelize(List.of(0.0, 1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0), 4);
// From spark.md:
SparkGroups.run(rows, (group, mine) -> {
    ArrayPart part = ArrayPart.rows(shape, group.size(), group.rank());
    double[] values = compute(mine);
    try (HintIO io = HintIO.create()) {
        return io.withFile(group, path, WRITE.and(REPLACE), file -> Npy.write(file, ElementType.DOUBLE, part, values))
                .block();
    }
});
// End.
    }

    private static double[] compute(Iterator<Double> rows) {
        return new double[] {rows.next(), rows.next()};
    }
}
