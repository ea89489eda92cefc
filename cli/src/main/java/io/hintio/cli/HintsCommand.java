package io.hintio.cli;

import static io.hintio.cli.Columns.word;

import io.hintio.HintIO;
import io.hintio.core.Hint;
import io.hintio.core.Hints;
import io.vertx.core.json.JsonArray;
import io.vertx.core.json.JsonObject;
import java.io.PrintWriter;
import java.util.Comparator;
import java.util.Set;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code hintio hints}. */
@Command(name = "hints", description = "Show the driver, file system and hints that an open of PATH would get.")
@SuppressWarnings("NullAway.Init") // picocli sets the fields
final class HintsCommand implements Callable<Integer> {
    /** These describe the storage, so they matter although nobody sets them. */
    private static final Set<String> OF_THE_MOUNT =
            Set.of("hintio_mount", "hintio_transfers", "hintio_locks", "hintio_trust");

    @Spec
    private CommandSpec spec;

    @Parameters(paramLabel = "PATH", description = "A file, which need not exist and is not created.")
    private String path;

    @Option(names = "--json", description = "Print JSON.")
    private boolean json;

    @Option(names = "--all", description = "Also show the hints that nothing has set. JSON always has them.")
    private boolean all;

    @Mixin
    private HintOption hints;

    @Override
    public Integer call() {
        PrintWriter out = spec.commandLine().getOut();
        try (HintIO io = HintIO.create()) {
            Hints report = io.blocking().hints(path, hints.info());
            if (json) {
                out.println(toJson(report).encodePrettily());
            } else {
                print(report, out);
            }
        }
        return ExitCode.OK;
    }

    /** The warnings are left out here: the library has logged them to standard error. */
    private void print(Hints report, PrintWriter out) {
        out.println("driver: " + report.driver());
        out.println("filesystem: " + report.fileSystem());
        out.println();
        Columns table = new Columns("HINT", "VALUE", "SOURCE", "STATUS", "NOTE");
        report.all().stream()
                .filter(hint -> all || hint.source() != Hint.Source.DEFAULT || OF_THE_MOUNT.contains(hint.key()))
                .sorted(Comparator.comparing(Hint::source))
                .forEach(hint -> table.add(
                        hint.key(),
                        hint.value().isEmpty() ? "-" : hint.value(),
                        (word(hint.source()) + " " + hint.where()).strip(),
                        word(hint.status()),
                        hint.reason()));
        table.print(out);
    }

    private static JsonObject toJson(Hints report) {
        JsonObject byKey = new JsonObject();
        for (Hint hint : report.all()) {
            byKey.put(
                    hint.key(),
                    new JsonObject()
                            .put("value", hint.value())
                            .put("source", word(hint.source()))
                            .put("where", hint.where())
                            .put("status", word(hint.status()))
                            .put("reason", hint.reason()));
        }
        return new JsonObject()
                .put("driver", report.driver())
                .put("filesystem", report.fileSystem())
                .put("hints", byKey)
                .put("warnings", new JsonArray(report.warnings()));
    }
}
