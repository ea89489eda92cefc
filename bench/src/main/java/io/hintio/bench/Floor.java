package io.hintio.bench;

import java.io.IOException;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Locale;

/**
 * The least that a cold JVM must do for the job of {@code interleaved.c}, by the same method, with the ranks on one host.
 * It has no hints, no agreement on errors and no deadlines, so it is a floor and not a design. MPICH's launcher starts it
 * with {@code SHARED_FILE FILE write|read BLOCK_BYTES TOTAL_MIB}, where the first is an empty file on a tmpfs.
 */
public final class Floor {
    private static final VarHandle INT = MethodHandles.byteBufferViewVarHandle(int[].class, ByteOrder.nativeOrder());
    private static final int PAGE = 4096;
    private static final int WRITE_WINDOW = 1 << 20;
    private static final int READ_WINDOW = 256 << 10;
    private static final int WINDOWS = 4;
    private static final int RUNS = 5;
    private static final long MIXER = 0x9E3779B97F4A7C15L;

    static final int SHARED_BYTES = PAGE + WINDOWS * WRITE_WINDOW;

    private final int rank = Integer.parseInt(System.getenv("PMI_RANK"));
    private final int ranks = Integer.parseInt(System.getenv("PMI_SIZE"));
    private final ByteBuffer shared;
    private final int longestRow;
    private final int rows;

    /** Where each block of the file starts, and then where the file ends. A row is one block of each rank. */
    private final int[] starts;

    private int arrivals;

    private Floor(ByteBuffer shared, String blockBytes, int mib) {
        boolean irregular = blockBytes.equals("irregular");
        int mean = irregular ? 204 : Integer.parseInt(blockBytes);
        this.shared = shared;
        this.longestRow = ranks * (irregular ? 400 : mean);
        this.rows = (mib << 20) / mean / ranks;
        this.starts = new int[rows * ranks + 1];
        for (int block = 0; block < rows * ranks; block++) {
            long mixed = block * MIXER;
            starts[block + 1] = starts[block]
                    + (irregular ? 8 + 8 * (int) ((((mixed ^ (mixed >>> 32)) * MIXER) >>> 33) % 50) : mean);
        }
    }

    public static void main(String[] arguments) throws IOException {
        try (FileChannel file =
                FileChannel.open(Path.of(arguments[0]), StandardOpenOption.READ, StandardOpenOption.WRITE)) {
            new Floor(
                            file.map(FileChannel.MapMode.READ_WRITE, 0, SHARED_BYTES),
                            arguments[3],
                            Integer.parseInt(arguments[4]))
                    .measure(Path.of(arguments[1]), arguments[2].equals("write"));
        }
    }

    private void measure(Path path, boolean writing) throws IOException {
        ByteBuffer expected = content();
        ByteBuffer data = ByteBuffer.allocateDirect(expected.capacity());
        ByteBuffer window = ByteBuffer.allocateDirect(Math.max(longestRow, READ_WINDOW));
        double[] seconds = new double[RUNS];
        for (int run = -1; run < RUNS; run++) {
            for (int at = 0; at < data.capacity(); at += Long.BYTES) {
                data.putLong(at, 0);
            }
            if (writing && rank == 0) {
                Files.deleteIfExists(path);
            }
            barrier();
            long start = System.nanoTime();
            if (writing) {
                write(path, expected);
            } else {
                read(path, data, window);
            }
            barrier();
            seconds[Math.max(run, 0)] = (System.nanoTime() - start) / 1e9;
            if (!writing && data.mismatch(expected) >= 0) {
                throw new IOException("rank " + rank + " read wrong data");
            }
        }
        if (rank == 0) {
            System.out.printf(
                    Locale.ROOT, "%.1f MiB/s%n", (double) starts[rows * ranks] / (1 << 20) / Row.median(seconds));
        }
    }

    private ByteBuffer content() {
        int bytes = 0;
        for (int block = rank; block < rows * ranks; block += ranks) {
            bytes += starts[block + 1] - starts[block];
        }
        ByteBuffer words = ByteBuffer.allocateDirect(bytes).order(ByteOrder.LITTLE_ENDIAN);
        for (int block = rank; block < rows * ranks; block += ranks) {
            for (int offset = starts[block]; offset < starts[block + 1]; offset += Long.BYTES) {
                words.putLong(offset);
            }
        }
        return words.flip();
    }

    /** Each rank copies its blocks straight into a window in shared memory, which the first rank then writes. */
    private void write(Path path, ByteBuffer mine) throws IOException {
        try (FileChannel file = FileChannel.open(path, StandardOpenOption.WRITE, StandardOpenOption.CREATE)) {
            int at = 0;
            int step = WRITE_WINDOW / longestRow * ranks;
            for (int first = 0; first < rows * ranks; first += step) {
                int end = Math.min(first + step, rows * ranks);
                int base = PAGE + first / step % WINDOWS * WRITE_WINDOW;
                for (int block = first + rank; block < end; block += ranks) {
                    int length = starts[block + 1] - starts[block];
                    shared.put(base + starts[block] - starts[first], mine, at, length);
                    at += length;
                }
                barrier();
                ByteBuffer full = shared.slice(base, starts[end] - starts[first]);
                while (rank == 0 && full.hasRemaining()) {
                    file.write(full, (long) starts[first] + full.position());
                }
            }
        }
    }

    /** Each rank sieves for itself, through a window that stays in the processor's cache. */
    private void read(Path path, ByteBuffer mine, ByteBuffer window) throws IOException {
        try (FileChannel file = FileChannel.open(path)) {
            int at = 0;
            int step = window.capacity() / longestRow * ranks;
            for (int first = 0; first < rows * ranks; first += step) {
                int end = Math.min(first + step, rows * ranks);
                file.read(window.clear().limit(starts[end] - starts[first]), starts[first]);
                for (int block = first + rank; block < end; block += ranks) {
                    int length = starts[block + 1] - starts[block];
                    mine.put(at, window, starts[block] - starts[first], length);
                    at += length;
                }
            }
        }
    }

    @SuppressWarnings("ThreadPriorityCheck") // There may be more ranks than cores.
    private void barrier() {
        arrivals += ranks;
        int seen = (int) INT.getAndAdd(shared, 0, 1) + 1;
        while (seen < arrivals) {
            Thread.yield();
            seen = (int) INT.getVolatile(shared, 0);
        }
    }
}
