package io.hintio.bench.jmh;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.Stream;
import org.apache.commons.compress.archivers.zip.ZipArchiveEntry;
import org.apache.commons.compress.archivers.zip.ZipArchiveOutputStream;
import org.apache.commons.compress.archivers.zip.ZipFile;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;

/** Commons Compress on a zip of 1,000 entries of about 2 KiB. An operation is one pass, from open to close. */
@State(Scope.Benchmark)
public class Archive {
    private static final int ENTRIES = 1000;
    private static final int WORDS_PER_ENTRY = 400;

    private final SplittableRandom random = new SplittableRandom(1);
    private final List<byte[]> contents = Stream.generate(() -> Words.text(random, WORDS_PER_ENTRY))
            .limit(ENTRIES)
            .map(text -> text.getBytes(StandardCharsets.US_ASCII))
            .toList();

    private Path toRead = Path.of("");
    private Path toWrite = Path.of("");

    @Setup
    public void prepare(Provider provider) throws IOException {
        Path plain = DataFiles.directory().resolve("entries.zip");
        if (!Files.exists(plain)) {
            writeTo(plain);
        }
        toRead = provider.resolve("entries.zip");
        toWrite = provider.resolve("written.zip");
    }

    @Benchmark
    public void read() throws IOException {
        try (ZipFile zip = ZipFile.builder().setPath(toRead).get()) {
            List<ZipArchiveEntry> entries = Collections.list(zip.getEntries());
            for (int index = 0; index < ENTRIES; index++) {
                try (InputStream in = zip.getInputStream(entries.get(index))) {
                    if (in.readAllBytes().length != contents.get(index).length) {
                        throw new IllegalStateException("entry " + index + " has the wrong length");
                    }
                }
            }
        }
    }

    @Benchmark
    public void write() throws IOException {
        writeTo(toWrite);
    }

    private void writeTo(Path path) throws IOException {
        try (ZipArchiveOutputStream zip = new ZipArchiveOutputStream(path)) {
            for (int index = 0; index < ENTRIES; index++) {
                zip.putArchiveEntry(new ZipArchiveEntry("entry-" + index + ".txt"));
                zip.write(contents.get(index));
                zip.closeArchiveEntry();
            }
        }
    }
}
