package io.hintio.bench;

import static java.util.Objects.requireNonNull;

import io.hintio.bench.TreeTrials.Storage;
import io.hintio.bench.everyday.Everyday;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Runs {@link Everyday} through each interface and its peer on each kind of storage, and gives a table of the ratios.
 *
 * @param root the checkout
 * @param data the directory that {@code bench/run} has prepared
 */
record EverydayTable(Path root, Path data) {
    static final String TOPIC = "interfaces";

    private static final String COMMAND = "command";
    private static final int COPIES = 3;
    private static final String DD = "dd";
    private static final String COMMAND_FLOOR = "command-floor";
    private static final Set<String> PROGRAMS = Set.of(COMMAND, DD, COMMAND_FLOOR);
    private static final List<Pair> PAIRS = List.of(
            new Pair("Reactive API", "reactive", "`AsyncFile`", "vertx"),
            new Pair("Vert.x streams", "streams", "`AsyncFile`", "vertx"),
            new Pair("`BlockingFile`", "blocking", "the JDK's streams", "jdk"),
            new Pair("Provider", "provider", "the JDK's streams", "jdk"),
            new Pair("Hadoop", "hadoop", "`LocalFileSystem`", "stock-hadoop"),
            new Pair("Partner copies", "partner", "two synced copies", "mirror"),
            new Pair("Their floor", "partner-floor", "two synced copies", "mirror"),
            new Pair("`hintio copy`", COMMAND, "`dd`", DD),
            new Pair("Its floor", COMMAND_FLOOR, "`dd`", DD));

    private record Pair(String title, String way, String peerTitle, String peer) {}

    private record Run(Storage storage, String way) {}

    String markdown(int rounds) throws IOException, InterruptedException {
        List<Storage> storages = Stream.of(Storage.LOCAL, Storage.CACHED_SLOWFS, Storage.CEPHFS)
                .filter(new TreeTrials(root, data).available()::contains)
                .toList();
        List<Map<Run, double[]>> measured = measure(storages, rounds);
        StringBuilder table = new StringBuilder("| Interface | Peer |");
        storages.forEach(
                storage -> table.append(" Small, ").append(storage.label).append(" | Large |"));
        table.append("\n|---|---|").append("--:|".repeat(2 * storages.size()));
        for (Pair pair : PAIRS) {
            table.append("\n| ")
                    .append(pair.title)
                    .append(" | ")
                    .append(pair.peerTitle)
                    .append(" |");
            for (Storage storage : storages) {
                List<String> ratios = IntStream.range(0, 4)
                        .mapToObj(figure -> ratio(measured, storage, pair, figure))
                        .toList();
                table.append(PROGRAMS.contains(pair.way) ? " |" : " " + ratios.get(0) + ", " + ratios.get(1) + " |")
                        .append(" " + ratios.get(2) + ", " + ratios.get(3) + " |");
            }
        }
        return table.append('\n').toString();
    }

    private static String ratio(List<Map<Run, double[]>> rounds, Storage storage, Pair pair, int figure) {
        double ratio = Row.median(rounds.stream()
                .mapToDouble(round -> requireNonNull(round.get(new Run(storage, pair.peer)))[figure]
                        / requireNonNull(round.get(new Run(storage, pair.way)))[figure])
                .toArray());
        return Double.isNaN(ratio) ? "" : Table.digits(ratio, 2);
    }

    private List<Map<Run, double[]>> measure(List<Storage> storages, int rounds)
            throws IOException, InterruptedException {
        List<Run> order = new ArrayList<>(storages.stream()
                .flatMap(storage -> PAIRS.stream()
                        .flatMap(pair -> Stream.of(new Run(storage, pair.way), new Run(storage, pair.peer))))
                .distinct()
                .toList());
        List<Map<Run, double[]>> measured = new ArrayList<>();
        for (int round = 1; round <= rounds; round++) {
            Map<Run, double[]> seconds = new HashMap<>();
            for (Run run : order) {
                seconds.put(run, onNewClients(run));
                System.err.println("round " + round + " of " + rounds + ": " + run.way + " on " + run.storage.label
                        + ": " + Arrays.toString(seconds.get(run)) + " s");
            }
            measured.add(seconds);
            Collections.reverse(order);
        }
        return measured;
    }

    /** One client writes and another reads. On the local disk the reader has the page cache. */
    private double[] onNewClients(Run run) throws IOException, InterruptedException {
        TreeTrials mounts = new TreeTrials(root, data);
        Path writer = Files.createTempDirectory(data, "slow");
        Path reader = run.storage == Storage.LOCAL ? writer : Files.createTempDirectory(data, "slow");
        Path scratch = Files.createTempDirectory(Path.of("/dev/shm"), "hintio");
        mounts.mount(run.storage, writer);
        mounts.mount(run.storage, reader);
        try {
            Files.createDirectory(writer.resolve(Everyday.DEVICE));
            Files.createDirectory(writer.resolve(Everyday.PARTNER));
            Programs.output(List.of("sync", "--file-system", data.toString()));
            return PROGRAMS.contains(run.way)
                    ? byCommand(run.way, writer, reader, scratch)
                    : inJvm(run, writer, reader, scratch);
        } finally {
            String device = writer.resolve(Everyday.DEVICE).toString();
            String partner = writer.resolve(Everyday.PARTNER).toString();
            Programs.output(List.of("rm", "-r", device, partner, scratch.toString()));
            if (run.storage != Storage.LOCAL) {
                TreeTrials.unmount(writer);
                TreeTrials.unmount(reader);
            }
        }
    }

    private double[] inJvm(Run run, Path writer, Path reader, Path scratch) throws IOException, InterruptedException {
        String seconds = Programs.output(List.of(
                Contenders.java(),
                "-cp",
                System.getProperty("java.class.path") + ":" + root.resolve("bench/target/hadoop/*"),
                Everyday.class.getName(),
                run.way,
                run.storage == Storage.LOCAL ? "1000" : "60",
                writer.toString(),
                reader.toString(),
                scratch.toString()));
        return Stream.of(seconds.strip().split(" "))
                .mapToDouble(Double::parseDouble)
                .toArray();
    }

    /** The rows on trees have the small files. */
    private double[] byCommand(String way, Path writer, Path reader, Path scratch)
            throws IOException, InterruptedException {
        byte[] content = new byte[Everyday.LARGE_BYTES];
        new Random(1).nextBytes(content);
        Path source = Files.write(scratch.resolve("large"), content);
        double[] writing = new double[COPIES];
        double[] reading = new double[COPIES];
        for (int pass = 0; pass < COPIES; pass++) {
            Path name = Path.of(Everyday.DEVICE, "large" + pass);
            writing[pass] = secondsToCopy(way, source, writer.resolve(name));
            Everyday.emptyLargeFiles(writer);
            // Both sides read a file that dd has written.
            Path plain = name.resolveSibling("plain" + pass);
            secondsToCopy(DD, source, writer.resolve(plain));
            reading[pass] = secondsToCopy(way, reader.resolve(plain), scratch.resolve("back"));
            Files.delete(scratch.resolve("back"));
            Everyday.emptyLargeFiles(writer);
        }
        return new double[] {Double.NaN, Double.NaN, Row.median(writing), Row.median(reading)};
    }

    private double secondsToCopy(String way, Path from, Path to) throws IOException, InterruptedException {
        long began = System.nanoTime();
        Programs.output(
                switch (way) {
                    case DD -> List.of(DD, "if=" + from, "of=" + to, "bs=4M", "conv=fsync", "status=none");
                    case COMMAND_FLOOR -> TreeTrials.asTheCommandRuns(CopyFloor.class, from.toString(), to.toString());
                    default -> List.of(root.resolve("hintio").toString(), "copy", from.toString(), to.toString());
                });
        return (System.nanoTime() - began) / 1e9;
    }
}
