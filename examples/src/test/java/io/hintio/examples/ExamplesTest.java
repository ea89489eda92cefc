package io.hintio.examples;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assumptions.assumeThat;

import io.hintio.testing.ChildJvm;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs each example as a user would, in a JVM of its own. */
class ExamplesTest {
    private static final Path EXAMPLES = Path.of("").toAbsolutePath();

    @TempDir
    Path directory;

    @Test
    void countBytesPrintsTheLength() throws IOException {
        Path file = Files.write(directory.resolve("data"), new byte[12_345_678]);
        assertThat(example("CountBytes")
                        .args(file)
                        .env("ROMIO_HINTS", EXAMPLES.resolve("site.hints").toString())
                        .run()
                        .succeeded()
                        .out())
                .isEqualTo("12345678 bytes\n");
    }

    @Test
    void theReadmeShowsCountBytesAsItIs() throws IOException {
        assumeThat(EXAMPLES.resolveSibling("README.md")).exists();
        String program = Files.readString(EXAMPLES.resolve("CountBytes.java"));
        assertThat(Files.readString(EXAMPLES.resolveSibling("README.md")))
                .contains(program.substring(program.indexOf("public class")));
    }

    @Test
    void distributedArrayLeavesTheArrayInRowMajorOrder() throws IOException {
        Path file = directory.resolve("array");

        String out =
                example("DistributedArray").args(file, 12).run().succeeded().out();

        assertThat(out).isEqualTo("12 rank(s) wrote and read back [48, 50, 64]\n");
        ByteBuffer expected = ByteBuffer.allocate(48 * 50 * 64 * Double.BYTES).order(ByteOrder.LITTLE_ENDIAN);
        for (int index = 0; expected.hasRemaining(); index++) {
            expected.putDouble(index);
        }
        assertThat(file).hasBinaryContent(expected.array());
    }

    @Test
    void everyExampleIsRunHere() throws IOException {
        String tests = Files.readString(EXAMPLES.resolve("src/test/java/io/hintio/examples/ExamplesTest.java"));
        try (Stream<Path> files = Files.list(EXAMPLES)) {
            List<String> programs = files.map(file -> file.getFileName().toString())
                    .filter(name -> name.endsWith(".java"))
                    .map(name -> '"' + name.replace(".java", "") + '"')
                    .toList();
            assertThat(tests).contains(programs);
        }
    }

    private static ChildJvm example(String name) {
        return ChildJvm.of("examples." + name);
    }
}
