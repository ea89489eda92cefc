package io.hintio.hadoop;

import io.hintio.HintIO;
import io.hintio.testing.FaultyDriver;
import io.hintio.testing.Fixtures;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.util.Arrays;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.LocalFileSystem;
import org.apache.hadoop.fs.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** A {@link HintFileSystem} whose driver calls are recorded, beside Hadoop's own. */
abstract class FileSystemFixture {
    @TempDir
    java.nio.file.Path directory;

    final FaultyDriver driver = FaultyDriver.over("nio");
    HintIO io;
    HintFileSystem fs;

    @BeforeEach
    void start() throws IOException {
        io = driver.builder(
                        "ROMIO_HINTS",
                        Files.createFile(directory.resolve("site.hints")).toString())
                .build();
        directory = Files.createDirectory(directory.resolve("data"));
        fs = configured();
    }

    @AfterEach
    void stop() throws IOException {
        driver.heal();
        fs.close();
        io.close();
    }

    /** Must come before the first open. */
    void siteHints(String text) throws IOException {
        Files.writeString(directory.resolveSibling("site.hints"), text);
    }

    HintFileSystem configured(String... keysAndValues) throws IOException {
        Configuration conf = new Configuration(false);
        for (int i = 0; i < keysAndValues.length; i += 2) {
            conf.set(keysAndValues[i], keysAndValues[i + 1]);
        }
        return initialized(new HintFileSystem(io), conf);
    }

    static LocalFileSystem stock() throws IOException {
        return initialized(new LocalFileSystem(), new Configuration(false));
    }

    static <F extends FileSystem> F initialized(F fs, Configuration conf) throws IOException {
        fs.initialize(URI.create("file:///"), conf);
        return fs;
    }

    Path path(String name) {
        return new Path(directory + "/" + name);
    }

    byte[] given(String name, int length) throws IOException {
        byte[] bytes = Fixtures.randomBytes(length, length);
        Files.write(directory.resolve(name), bytes);
        return bytes;
    }

    static void write(FileSystem fs, Path path, String text) throws IOException {
        try (OutputStream out = fs.create(path)) {
            out.write(text.getBytes(StandardCharsets.UTF_8));
        }
    }

    static String text(FileSystem fs, Path path) throws IOException {
        try (InputStream in = fs.open(path)) {
            return new String(in.readAllBytes(), StandardCharsets.UTF_8);
        }
    }

    static List<String> names(FileStatus[] statuses) {
        return Arrays.stream(statuses).map(status -> status.getPath().getName()).toList();
    }
}
