package io.hintio.hadoop;

import static org.assertj.core.api.Assertions.assertThat;

import io.hintio.BlockingNames;
import io.hintio.testing.ChildJvm;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.URI;
import java.nio.file.Files;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LoadedClassesTest {
    @Test
    void ordinaryCallsLoadNoClassOfReactorNettyOrVertx(@TempDir java.nio.file.Path directory) throws IOException {
        java.nio.file.Path log = directory.resolve("classes.log");

        String out = ChildJvm.of(OrdinaryCalls.class)
                .options("-Xlog:class+load:file=" + log + ":none")
                .args(directory.resolve("table"))
                .run()
                .succeeded()
                .out();

        assertThat(out.lines()).containsExactly("3000000 3000000", "true 2 true", "true false");
        assertThat(Files.readAllLines(log))
                .anyMatch(line -> line.startsWith(BlockingNames.class.getName() + " "))
                .filteredOn(line -> line.matches("(reactor|io\\.netty|io\\.vertx)\\..*"))
                .isEmpty();
    }

    static final class OrdinaryCalls {
        private OrdinaryCalls() {}

        public static void main(String[] args) throws IOException {
            Path table = new Path(args[0]);
            Path file = new Path(table, "a/file");
            try (FileSystem fs = new HintFileSystem()) {
                fs.initialize(URI.create("file:///"), new Configuration(false));
                fs.mkdirs(new Path(table, "b"));
                try (OutputStream out = fs.create(file)) {
                    out.write(new byte[3_000_000]);
                }
                try (InputStream in = fs.open(file)) {
                    System.out.println(in.readAllBytes().length + " "
                            + fs.getFileStatus(file).getLen());
                }
                System.out.println(fs.rename(file, new Path(table, "b/file")) + " " + fs.listStatus(table).length + " "
                        + fs.listFiles(table, true).hasNext());
                System.out.println(fs.delete(table, true) + " " + fs.exists(table));
            }
        }
    }
}
