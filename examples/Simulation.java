package examples;

import static io.hintio.array.ElementType.DOUBLE;
import static io.hintio.core.Mode.READ;
import static io.hintio.core.Mode.REPLACE;
import static io.hintio.core.Mode.WRITE;
import static io.hintio.group.Reduction.SUM;

import io.hintio.HintIO;
import io.hintio.array.ArrayPart;
import io.hintio.group.Group;
import io.hintio.netcdf.NetCdf;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import reactor.core.publisher.Mono;

/**
 * Diffuses three fields on a grid, and moves particles that leave it one by one. Every ten steps it saves all that as a
 * netCDF file. If the file is there at the start, it goes on from it, on any number of ranks.
 *
 * <p>Arguments: the file, and the step at which to stop. Start it with {@code mpiexec}, {@code srun} or alone.
 */
public class Simulation {
    private static final int NY = 45;
    private static final int NX = 64;
    private static final int PARTICLES = 5000;

    private final HintIO io;
    private final Group group;
    private final Path path;

    /** This rank's rows of the grid, with one layer of ghost cells around them. */
    private final ArrayPart cells;

    private final double[] t;
    private final double[] u;
    private final double[] v;
    private double[] x = new double[0];
    private long step;

    private Simulation(HintIO io, Group group, Path path) {
        this.io = io;
        this.group = group;
        this.path = path;
        cells = ArrayPart.rows(new long[] {NY, NX}, group.size(), group.rank()).withGhosts(1);
        t = new double[cells.length()];
        u = new double[cells.length()];
        v = new double[cells.length()];
    }

    public static void main(String[] args) {
        try (Group group = Group.world();
                HintIO io = HintIO.create()) {
            new Simulation(io, group, Path.of(args[0])).run(Long.parseLong(args[1]));
        }
    }

    private void run(long lastStep) {
        if (group.broadcast(0, Files.exists(path) ? 1 : 0).block() == 1) {
            io.withFile(group, path, READ, file -> NetCdf.open(file).flatMap(this::restore))
                    .block();
            say("restarted at step " + step + " on " + group.size() + " rank(s)");
        } else {
            begin();
        }
        while (step < lastStep) {
            List.of(t, u, v).forEach(this::diffuse);
            x = Arrays.stream(x).map(at -> at * 1.001).filter(at -> at < NX).toArray();
            if (++step % 10 == 0) {
                save();
                say("saved step " + step);
            }
        }
    }

    private void save() {
        // spotless:off
        long total = group.allReduce(x.length, SUM).block();
        ArrayPart mine = ArrayPart.range(total, group.exclusiveSum(x.length).block(), x.length);
        NetCdf.Schema schema = NetCdf.schema().globalAttribute("step", step)
                .dimension("row", NY).dimension("column", NX).dimension("particle", total)
                .variable("t", DOUBLE, "row", "column").attribute("t", "units", "K")
                .variable("u", DOUBLE, "row", "column").variable("v", DOUBLE, "row", "column")
                .variable("x", DOUBLE, "particle");
        io.withFile(group, path, WRITE.and(REPLACE), file -> NetCdf.create(file, schema).flatMap(data ->
                data.writeWhole(data.variable("t").from(cells, t), data.variable("u").from(cells, u),
                        data.variable("v").from(cells, v), data.variable("x").from(mine, x)))).block();
        // spotless:on
    }

    private Mono<Void> restore(NetCdf data) {
        step = data.attributes().get("step").number().longValue();
        ArrayPart mine = ArrayPart.rows(data.variable("x").shape(), group.size(), group.rank());
        x = new double[mine.length()];
        return data.readAll(
                data.variable("t").into(cells, t),
                data.variable("u").into(cells, u),
                data.variable("v").into(cells, v),
                data.variable("x").into(mine, x));
    }

    private void begin() {
        for (int i = 0; i < cells.length(); i++) {
            long cell = cells.flatIndex(i);
            if (cell >= 0) {
                t[i] = 273 + cell % 17;
                u[i] = cell % 5;
                v[i] = -(cell % 7);
            }
        }
        ArrayPart mine = ArrayPart.rows(new long[] {PARTICLES}, group.size(), group.rank());
        x = new double[mine.length()];
        Arrays.setAll(x, i -> mine.flatIndex(i) * 37 % 641 / 10.1);
    }

    /** One step of the heat equation, with zero beyond the grid's edges. */
    private void diffuse(double[] field) {
        int width = NX + 2;
        int lastRow = field.length - 2 * width;
        double[] edges = new double[2 * width];
        System.arraycopy(field, width, edges, 0, width);
        System.arraycopy(field, lastRow, edges, width, width);
        List<double[]> all = group.allGather(edges).block();
        if (group.rank() > 0) {
            System.arraycopy(all.get(group.rank() - 1), width, field, 0, width);
        }
        if (group.rank() < group.size() - 1) {
            System.arraycopy(all.get(group.rank() + 1), 0, field, lastRow + width, width);
        }
        double[] old = field.clone();
        for (int row = width; row <= lastRow; row += width) {
            for (int i = row + 1; i <= row + NX; i++) {
                field[i] += 0.1 * (old[i - 1] + old[i + 1] + old[i - width] + old[i + width] - 4 * old[i]);
            }
        }
    }

    private void say(String text) {
        if (group.rank() == 0) {
            System.out.println(text);
        }
    }
}
