package io.hintio.hadoop.it.jobs;

import io.hintio.HintIO;
import io.hintio.core.Mode;
import io.hintio.hadoop.HintFileSystem;
import java.io.IOException;
import java.net.URI;
import net.openhft.chronicle.bytes.Bytes;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.Path;

/** Writes a file with the API, whose signatures have Reactor's and Chronicle's types, and reads it through Hadoop. */
public final class ApiJob {
    private ApiJob() {}

    public static void main(String[] arguments) throws IOException {
        try (HintIO io = HintIO.create();
                HintFileSystem fs = new HintFileSystem(io)) {
            io.withFile(arguments[0], Mode.WRITE.and(Mode.CREATE), file -> file.write(0, Bytes.from("text")))
                    .block();
            fs.initialize(URI.create("file:///"), new Configuration());
            Path path = new Path(arguments[0]);
            try (FSDataInputStream in = fs.open(path)) {
                Facts.print(
                        "read",
                        in.readAllBytes().length,
                        fs.stats().opens(),
                        fs.hints(path).driver());
            }
        }
    }
}
