package io.hintio.hadoop.it.jobs;

import java.io.Serializable;
import java.util.Collections;
import java.util.List;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.api.java.function.Function0;
import org.apache.spark.sql.SparkSession;
import scala.Function1;
import scala.collection.Iterator;
import scala.reflect.ClassTag;
import scala.reflect.ClassTag$;

/** Barrier stages, for which Spark has only a Scala API. */
final class Barrier {
    private static final ClassTag<String> STRINGS = ClassTag$.MODULE$.apply(String.class);

    private interface Task extends Function1<Iterator<Integer>, Iterator<String>>, Serializable {}

    private Barrier() {}

    /** The answers of so many tasks that run at once. The shuffle at the end lets Spark retry them. */
    static List<String> run(int tasks, Function0<String> work) {
        Task task = unused -> {
            try {
                return scala.Option.apply(work.call()).iterator();
            } catch (Exception failure) {
                throw new IllegalStateException(failure);
            }
        };
        JavaRDD<Integer> slots = context().parallelize(Collections.nCopies(tasks, 0), tasks);
        return slots.rdd()
                .barrier()
                .mapPartitions(task, false, STRINGS)
                .toJavaRDD()
                .repartition(1)
                .collect();
    }

    /** The distinct answers of the executors. A stage that fills every slot can leave none of them out. */
    static List<String> onEachExecutor(Function0<String> work) {
        return run(context().defaultParallelism(), work).stream().distinct().toList();
    }

    static JavaSparkContext context() {
        return JavaSparkContext.fromSparkContext(SparkSession.active().sparkContext());
    }
}
