package io.hintio.netcdf;

import static io.hintio.array.ElementType.INT;
import static io.hintio.core.Mode.REPLACE;
import static io.hintio.core.Mode.WRITE;
import static org.assertj.core.api.Assertions.assertThat;

import io.hintio.HintIO;
import io.hintio.array.ArrayPart;
import io.hintio.testing.ChildJvm;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Each record of each variable is a stretch of the file, so a long series has millions of them. */
class LongSeriesTest extends NetCdfFixture {
    private static final int RECORDS = 2_000_000;
    private static final List<String> NAMES = List.of("a", "b", "c");

    @Test
    void severalAreWrittenInOneCallWithinASmallHeap() {
        ChildJvm.of(Writer.class).options("-Xmx256m").args(path).run().succeeded();

        for (String name : NAMES) {
            assertThat(read(name, INT)).isEqualTo(series(name));
        }
    }

    private static int[] series(String name) {
        int first = NAMES.indexOf(name) * RECORDS;
        return IntStream.range(first, first + RECORDS).toArray();
    }

    static final class Writer {
        private Writer() {}

        public static void main(String[] arguments) {
            NetCdf.Schema schema = NetCdf.schema()
                    .records("time")
                    .variable("a", INT, "time")
                    .variable("b", INT, "time")
                    .variable("c", INT, "time");
            try (HintIO io = HintIO.builder().build()) {
                io.withFile(
                                Path.of(arguments[0]),
                                WRITE.and(REPLACE),
                                file -> NetCdf.create(file, schema).flatMap(data -> data.writeAll(sources(data))))
                        .block();
            }
        }

        private static Variable.Source[] sources(NetCdf data) {
            return NAMES.stream()
                    .map(name -> data.variable(name).from(ArrayPart.whole(RECORDS), series(name)))
                    .toArray(Variable.Source[]::new);
        }
    }
}
