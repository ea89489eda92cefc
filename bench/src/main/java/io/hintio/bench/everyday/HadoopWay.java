package io.hintio.bench.everyday;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.URI;
import java.nio.file.Path;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;

/** A Hadoop file system, with checksums as by default. */
final class HadoopWay extends BlockingWay {
    private final FileSystem files;

    private HadoopWay(FileSystem files) {
        this.files = files;
    }

    static Way of(String className) throws IOException {
        Configuration configuration = new Configuration();
        configuration.set("fs.file.impl", className);
        configuration.setInt("io.file.buffer.size", 65_536); // as Spark sets it
        return new HadoopWay(FileSystem.get(URI.create("file:///"), configuration));
    }

    @Override
    OutputStream create(Path file) throws IOException {
        return files.create(new org.apache.hadoop.fs.Path(file.toString()));
    }

    @Override
    InputStream open(Path file) throws IOException {
        return files.open(new org.apache.hadoop.fs.Path(file.toString()));
    }
}
