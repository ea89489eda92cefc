package io.hintio.bench;

import io.hintio.bench.jmh.DataFiles;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** What {@code bench/run} starts, once it has built the programs and mounted slowfs. */
@Command(name = "bench/run", description = "Runs hintio and its peers in turns and prints the ratios.")
public final class Comparison implements Callable<Integer> {
    private static final String BEGIN = "<!-- bench/run: begin -->\n";
    private static final String END = "<!-- bench/run: end -->";

    @Parameters(
            paramLabel = "TOPIC",
            description =
                    "random, sequential, open, start, collective, collective-cephfs, independent, netcdf, tcp, strided, scaling,"
                            + " scaling-tree, scaling-streams, scaling-tcp, tree, cephfs, provider or small-calls (default: all).")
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
        List<Row> all = Rows.all(
                new Contenders(data, data.resolve("slow"), root.resolve("hintio"), data.resolve("interleaved")),
                new TreeTrials(root, data),
                new CephTrials(root, data),
                new CephCluster(root, data.resolve("ceph")));
        List<String> known = all.stream().map(Row::topic).distinct().toList();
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
        System.out.print(new Table(rows, results, "").markdown());
        if (writeDocs) {
            Path page = root.resolve("docs/performance.md");
            String text = Files.readString(page);
            Table table = new Table(all, results, text);
            Files.writeString(
                    page,
                    text.substring(0, text.indexOf(BEGIN) + BEGIN.length())
                            + table.markdown()
                            + text.substring(text.indexOf(END)));
            Files.writeString(page.resolveSibling("performance.svg"), Chart.of(table.ratios()));
        }
        return CommandLine.ExitCode.OK;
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
