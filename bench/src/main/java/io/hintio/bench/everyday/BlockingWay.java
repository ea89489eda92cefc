package io.hintio.bench.everyday;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;

/** Takes the files one after another, in records, as a program that blocks does. */
abstract class BlockingWay implements Way {
    private static final int RECORD_BYTES = 6000;

    private final byte[] record = new byte[RECORD_BYTES];

    BlockingWay() {
        new Random(1).nextBytes(record);
    }

    abstract OutputStream create(Path file) throws IOException;

    abstract InputStream open(Path file) throws IOException;

    @Override
    public void write(List<Path> files, long bytesEach) throws IOException {
        for (Path file : files) {
            try (OutputStream out = create(file)) {
                for (long left = bytesEach; left > 0; left -= RECORD_BYTES) {
                    out.write(record, 0, (int) Math.min(left, RECORD_BYTES));
                }
            }
        }
    }

    @Override
    public long read(List<Path> files) throws IOException {
        long bytes = 0;
        for (Path file : files) {
            try (InputStream in = open(file)) {
                for (int count = in.read(record); count > 0; count = in.read(record)) {
                    bytes += count;
                }
            }
        }
        return bytes;
    }
}
