package io.hintio.bench.everyday;

import io.hintio.HintIO;
import io.hintio.provider.HintPaths;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Times one {@link Way} in a fresh JVM, which it first warms up on other storage. Its arguments are the way's name, the
 * number of small files, a directory to write in, the same directory as another client sees it, and one to warm up in. It
 * prints the median seconds for writing and reading the small files, and then those for the large one.
 */
public final class Everyday {
    /** The directories that hold the files, and their copies. */
    public static final String DEVICE = "device";

    public static final String PARTNER = "partner";
    public static final int LARGE_BYTES = 150_000_000;

    private static final int SMALL_BYTES = 11_000;
    private static final int WARM_UP_FILES = 1000;
    private static final int PASSES = 3;

    private Everyday() {}

    public static void main(String[] arguments) throws IOException {
        String name = arguments[0];
        Path writer = Path.of(arguments[2]);
        Path scratch = Path.of(arguments[4]);
        // Files with partner copies belong to one node, and each of them is synced several times.
        boolean mirrored = name.startsWith("partner") || name.equals("mirror");
        Path reader = mirrored ? writer : Path.of(arguments[3]);
        int files = Integer.parseInt(arguments[1]) / (mirrored ? 10 : 1);

        Way cold = way(name, scratch);
        // Stock Hadoop starts a process for each file, which no warm-up makes faster.
        time(cold, scratch, scratch, name.equals("stock-hadoop") ? WARM_UP_FILES / 10 : WARM_UP_FILES, SMALL_BYTES);
        time(cold, scratch, scratch, 1, LARGE_BYTES / 4);
        Way way = way(name, writer);
        // The large files come first, so that finding them to empty them takes no time.
        String large = time(way, writer, reader, 1, LARGE_BYTES);
        System.out.println(time(way, writer, reader, files, SMALL_BYTES) + " " + large);
    }

    private static Way way(String name, Path home) throws IOException {
        return switch (name) {
            case "reactive" -> new ReactiveWay();
            case "streams" -> new VertxWay.OnHintio();
            case "vertx" -> new VertxWay.OnAsyncFile();
            case "blocking" -> BlockingFileWay.plain();
            case "provider" -> onProvider(HintIO.create());
            case "jdk" -> new NioWay(UnaryOperator.identity());
            case "hadoop" -> HadoopWay.of("io.hintio.hadoop.HintFileSystem");
            case "stock-hadoop" -> HadoopWay.of("org.apache.hadoop.fs.LocalFileSystem");
            case "partner" -> BlockingFileWay.withPartnerCopies(home);
            case "partner-floor" -> new PartnerFloorWay();
            case "mirror" -> new MirrorWay();
            default -> throw new IllegalArgumentException(name);
        };
    }

    private static Way onProvider(HintIO io) {
        return new NioWay(path -> HintPaths.wrap(path, io));
    }

    private static String time(Way way, Path writer, Path reader, int count, long bytes) throws IOException {
        double[] writing = new double[PASSES];
        double[] reading = new double[PASSES];
        for (int pass = 0; pass < PASSES; pass++) {
            Path set = Path.of(DEVICE, count + "-" + pass);
            List<Path> written = files(Files.createDirectories(writer.resolve(set)), count);
            List<Path> read = files(reader.resolve(set), count);
            long began = System.nanoTime();
            way.write(written, bytes);
            long between = System.nanoTime();
            long found = way.read(read);
            writing[pass] = (between - began) / 1e9;
            reading[pass] = (System.nanoTime() - between) / 1e9;
            if (found != count * bytes) {
                throw new IOException(count * bytes + " bytes were written, but " + found + " were read");
            }
            if (count == 1) {
                emptyLargeFiles(writer);
            }
        }
        Arrays.sort(writing);
        Arrays.sort(reading);
        return writing[PASSES / 2] + " " + reading[PASSES / 2];
    }

    /** That frees their memory at once, also on a Ceph server, where a delete would do so only later. */
    public static void emptyLargeFiles(Path home) throws IOException {
        for (String top : List.of(DEVICE, PARTNER)) {
            try (Stream<Path> large = Files.find(
                    Files.createDirectories(home.resolve(top)),
                    Integer.MAX_VALUE,
                    (path, found) -> found.isRegularFile() && found.size() > 2 * SMALL_BYTES)) {
                for (Path file : large.toList()) {
                    Files.write(file, new byte[0]);
                }
            }
        }
    }

    private static List<Path> files(Path directory, int count) {
        return IntStream.range(0, count)
                .mapToObj(number -> directory.resolve("f" + number))
                .toList();
    }
}
