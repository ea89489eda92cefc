package io.hintio.cli;

import io.hintio.HintIO;
import io.hintio.ParallelFile;
import io.hintio.array.ArrayPart;
import io.hintio.array.ElementType;
import io.hintio.core.ErrorClass;
import io.hintio.core.HintIOException;
import io.hintio.core.Info;
import io.hintio.core.Mode;
import io.hintio.core.Modes;
import io.hintio.group.Group;
import io.hintio.group.Reduction;
import io.hintio.netcdf.NetCdf;
import java.util.Arrays;
import java.util.Locale;
import java.util.concurrent.Callable;
import java.util.stream.IntStream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;
import reactor.core.publisher.Mono;

/** {@code hintio bench grid}: the file, content, check and timing of {@code grid.c}. */
@Command(
        name = "grid",
        description = {
            "Write or read a netCDF checkpoint of a cubic grid, of which each rank holds a block with ghost cells.",
            "Element i of the double variable number v holds v * EDGE^3 + i, and a read checks that. The result is the"
                    + " median of five runs from open to close, without sync. Under mpiexec or srun, or with"
                    + " HINTIO_RENDEZVOUS, the ranks are the job's."
        })
final class GridBenchCommand implements Callable<Integer> {
    private static final int MAX_EDGE = 100_000;
    private static final int MAX_VARIABLES = 50_000;

    @Parameters(index = "0", paramLabel = "FILE", description = "The shared file. A write replaces it.")
    private String path = "";

    @Parameters(index = "1", paramLabel = "write|read", description = "The direction.")
    private String direction = "";

    @Parameters(index = "2", paramLabel = "EDGE", description = "The cells along each side of the grid.")
    private int edge;

    @Parameters(index = "3", paramLabel = "VARIABLES", description = "How many fields the grid has, held on the heap.")
    private int variables;

    @Mixin
    private TimedRuns runs = new TimedRuns();

    @Mixin
    private HintOption hints = new HintOption();

    @Spec
    private CommandSpec spec = CommandSpec.create();

    private boolean writing;
    private volatile String driver = "";

    @Override
    public Integer call() {
        writing = runs.isFirst(direction, "write", "read");
        runs.require(edge >= 1 && edge <= MAX_EDGE, "EDGE is from 1 to " + MAX_EDGE);
        runs.require(variables >= 1 && variables <= MAX_VARIABLES, "VARIABLES is from 1 to " + MAX_VARIABLES);
        Info info = hints.info();
        try (Group group = Group.world();
                HintIO io = HintIO.create()) {
            measure(io, group, info);
        }
        return 0;
    }

    private void measure(HintIO io, Group group, Info info) {
        int[] sides = ArrayPart.grid(group.size(), 3);
        int[] xFirst = {sides[2], sides[1], sides[0]};
        ArrayPart part = ArrayPart.block(new long[] {edge, edge, edge}, xFirst, group.rank())
                .withGhosts(1);
        long bytes = (long) variables * part.length() * Double.BYTES;
        runs.require(
                bytes < Runtime.getRuntime().maxMemory() / 10 * 9,
                "each rank's fields need " + (bytes >> 20) + " MiB; give it a larger heap with JAVA_OPTS=-Xmx...");
        double[][] fields = new double[variables][part.length()];
        double seconds = runs.medianSeconds(() -> runOnce(io, group, info, part, fields));
        if (group.rank() == 0) {
            double rate = Math.pow(edge, 3) * variables * Double.BYTES / (1 << 20) / seconds;
            spec.commandLine()
                    .getOut()
                    .println(String.format(
                            Locale.ROOT,
                            "%s driver, ranks in a grid of %s%n%.1f MiB/s",
                            driver,
                            Arrays.toString(xFirst),
                            rate));
        }
    }

    private double runOnce(HintIO io, Group group, Info info, ArrayPart part, double[][] fields) {
        for (int v = 0; v < variables; v++) {
            if (writing) {
                putContent(part, v, fields[v]);
            } else {
                Arrays.fill(fields[v], 0);
            }
        }
        if (writing && group.rank() == 0) {
            TimedRuns.deleteIfRegular(io, path);
        }
        Modes mode = writing ? Mode.READ_WRITE.and(Mode.CREATE) : Mode.READ;
        group.barrier().block();
        long start = System.nanoTime();
        io.withFile(group, path, mode, info, file -> transfer(file, part, fields))
                .block();
        group.barrier().block();
        double seconds = (System.nanoTime() - start) / 1e9;
        if (!writing) {
            check(group, part, fields);
        }
        return seconds;
    }

    private Mono<Void> transfer(ParallelFile file, ArrayPart part, double[][] fields) {
        if (driver.isEmpty()) {
            driver = file.hints().driver();
        }
        if (!writing) {
            return NetCdf.open(file)
                    .flatMap(data -> data.readAll(IntStream.range(0, variables)
                            .mapToObj(v -> data.variable("v" + v).into(part, fields[v]))
                            .toList()));
        }
        NetCdf.Schema schema =
                NetCdf.schema().dimension("z", edge).dimension("y", edge).dimension("x", edge);
        for (int v = 0; v < variables; v++) {
            schema = schema.variable("v" + v, ElementType.DOUBLE, "z", "y", "x");
        }
        return NetCdf.create(file, schema)
                .flatMap(data -> data.writeAll(IntStream.range(0, variables)
                        .mapToObj(v -> data.variable("v" + v).from(part, fields[v]))
                        .toList()));
    }

    /** All ranks fail if one read wrong data, so that no rate is printed. */
    private void check(Group group, ArrayPart part, double[][] fields) {
        double[] expected = new double[part.length()];
        long wrong = -1;
        for (int v = 0; v < variables; v++) {
            putContent(part, v, expected);
            wrong = Arrays.equals(fields[v], expected) ? wrong : v;
        }
        group.allReduce(wrong, Reduction.MAX)
                .filter(variable -> variable >= 0)
                .flatMap(variable ->
                        Mono.error(new HintIOException(ErrorClass.IO, "the variable v" + variable + " holds wrong data")
                                .during("read", path)))
                .block();
    }

    /** Sets the part's own cells, and leaves the ghost cells. */
    private void putContent(ArrayPart part, int variable, double[] field) {
        long[] counts = part.counts();
        long[] outer = part.localShape();
        for (int z = 1; z <= counts[0]; z++) {
            for (int y = 1; y <= counts[1]; y++) {
                int row = (int) ((z * outer[1] + y) * outer[2] + 1);
                double first = (double) variable * edge * edge * edge + (double) part.flatIndex(row);
                for (int x = 0; x < counts[2]; x++) {
                    field[row + x] = first + x;
                }
            }
        }
    }
}
