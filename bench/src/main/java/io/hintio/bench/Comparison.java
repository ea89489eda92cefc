package io.hintio.bench;

import io.hintio.bench.jmh.DataFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** What {@code bench/run} starts, once it has built the programs and mounted slowfs. */
@Command(name = "bench/run", description = "Runs hintio and its peers in turns and prints the ratios.")
public final class Comparison implements Callable<Integer> {
    @Parameters(
            paramLabel = "TOPIC",
            description =
                    "random, sequential, open, start, collective, collective-cephfs, independent, netcdf, tcp, strided, scaling,"
                            + " scaling-tree, scaling-streams, scaling-tcp, tree, cephfs, provider, small-calls or interfaces (default: all).")
    private List<String> topics = new ArrayList<>();

    @Option(names = "--rounds", description = "How often each trial runs (default: 3).")
    private int rounds = 3;

    @Option(names = "--write-docs", description = "Put the rows into docs/performance.md, and redraw its chart.")
    private boolean writeDocs;

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            description = "Show this help.")
    @SuppressWarnings("UnusedVariable") // picocli acts on it
    private boolean help;

    private final Path root = Path.of(System.getProperty("bench.root", "."));

    private Comparison() {}

    public static void main(String[] arguments) {
        System.exit(new CommandLine(new Comparison()).execute(arguments));
    }

    @Override
    public Integer call() throws Exception {
        Path data = DataFiles.directory();
        Contenders contenders =
                new Contenders(data, data.resolve("slow"), root.resolve("hintio"), data.resolve("interleaved"));
        CephCluster cluster = new CephCluster(root, data.resolve("ceph"));
        if (writeDocs && !(cluster.isRunning() && GridTrials.hasPeer(contenders))) {
            System.err.println("bench/run: --write-docs needs CephFS and PnetCDF, or the page would lose their rows");
            return CommandLine.ExitCode.USAGE;
        }
        List<Row> all = Rows.all(contenders, new TreeTrials(root, data), new CephTrials(root, data), cluster);
        List<String> known = Stream.concat(all.stream().map(Row::topic).distinct(), Stream.of(EverydayTable.TOPIC))
                .toList();
        if (!known.containsAll(topics) || rounds < 1) {
            System.err.println("bench/run: the topics are " + known + "; --rounds is at least 1");
            return CommandLine.ExitCode.USAGE;
        }
        List<Row> rows = all.stream()
                .filter(row -> topics.isEmpty() || topics.contains(row.topic()))
                .toList();
        List<Map<Trial, Trial.Figures>> measured =
                measure(rows.stream().flatMap(Row::trials).distinct().toList());
        List<Row.Result> results =
                rows.stream().map(row -> row.result(measured)).toList();
        System.out.print(rows.isEmpty() ? "" : new Table(rows, results, "").markdown());
        Path page = root.resolve("docs/performance.md");
        if (writeDocs) {
            Table table = new Table(all, results, Files.readString(page));
            replace(page, "bench/run", table.markdown());
            Files.writeString(page.resolveSibling("performance.svg"), Chart.of(table.ratios()));
        }
        if (topics.isEmpty() || topics.contains(EverydayTable.TOPIC)) {
            String table = new EverydayTable(root, data).markdown(rounds);
            System.out.print("\n" + table);
            if (writeDocs) {
                replace(page, EverydayTable.TOPIC, table);
            }
        }
        return CommandLine.ExitCode.OK;
    }

    /** Puts the table between the page's two comments of this name. */
    private static void replace(Path page, String name, String table) throws IOException {
        String text = Files.readString(page);
        String begin = "<!-- " + name + ": begin -->\n";
        Files.writeString(
                page,
                text.substring(0, text.indexOf(begin) + begin.length())
                        + table
                        + text.substring(text.indexOf("<!-- " + name + ": end -->")));
    }

    private List<Map<Trial, Trial.Figures>> measure(List<Trial> trials) throws Exception {
        List<Trial> order = new ArrayList<>(trials);
        List<Map<Trial, Trial.Figures>> measured = new ArrayList<>();
        for (int round = 1; round <= rounds; round++) {
            Map<Trial, Trial.Figures> figures = new HashMap<>();
            for (Trial trial : order) {
                Trial.Figures result = trial.run().call();
                figures.put(trial, result);
                System.err.printf(
                        Locale.ROOT, "round %d of %d: %s: %.1f/s%n", round, rounds, trial.name(), result.rate());
            }
            measured.add(figures);
            // Reverse the order, so that neither side always runs first.
            Collections.reverse(order);
        }
        return measured;
    }
}
