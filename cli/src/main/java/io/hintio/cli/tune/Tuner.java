package io.hintio.cli.tune;

import static java.util.Objects.requireNonNull;

import io.hintio.HintIO;
import io.hintio.core.ComponentInfo;
import io.hintio.core.Hint;
import io.hintio.core.HintIOException;
import io.hintio.core.Hints;
import io.hintio.core.Info;
import io.hintio.core.Settings;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.DoubleConsumer;
import java.util.function.DoubleSupplier;

/** Measures drivers and hints in one directory and words the result as a hint file. */
public final class Tuner {
    private static final long LARGEST_FILE = 256L << 20;

    /** About as many writes and reads of the file as all knobs need for a verdict, with some to spare. */
    private static final int ROUND_TRIPS = 150;

    private Tuner() {}

    /**
     * The lines of a hint file for this directory; none if a signal cut the run short. Blocks for about the budget.
     *
     * @param progress told between trials what share of the budget is gone
     */
    public static List<String> tune(Path directory, Duration budget, DoubleConsumer progress) {
        long start = System.nanoTime();
        DoubleSupplier spent = () -> {
            double share = (double) (System.nanoTime() - start) / budget.toNanos();
            progress.accept(Math.min(1, share));
            return share;
        };
        // The result takes the place of the site's hints, so gains are measured against the defaults.
        Settings bare = Settings.fromEnvironment()
                .with("ROMIO_HINTS", "/dev/null")
                .with("HINTIO_HINTS", "")
                .with("MPICH_MPIIO_HINTS", "")
                .with("MPIO_DIRECT_READ", "")
                .with("MPIO_DIRECT_WRITE", "")
                .with("HINTIO_STRICT", "n");
        try (ScratchFile scratch = new ScratchFile(directory);
                HintIO io = HintIO.builder().settings(bare).build()) {
            try {
                long room = Math.min(LARGEST_FILE, directory.toFile().getUsableSpace() / 4);
                return measure(io, scratch.path().toString(), budget, room, spent);
            } catch (HintIOException failure) {
                if (scratch.isRemoved()) {
                    return List.of();
                }
                throw failure;
            }
        }
    }

    private static boolean serves(HintIO io, String driver, String path) {
        return io.hints(path, Info.of("hintio_driver", driver))
                .onErrorComplete()
                .blockOptional()
                .isPresent();
    }

    private static List<String> measure(HintIO io, String path, Duration budget, long room, DoubleSupplier spent) {
        Hints defaults = requireNonNull(io.hints(path, Info.empty()).block());
        List<String> otherDrivers = requireNonNull(io.components().block()).stream()
                .filter(it -> it.kind() == ComponentInfo.Kind.DRIVER && it.state() == ComponentInfo.State.AVAILABLE)
                .map(ComponentInfo::name)
                .filter(name -> !name.equals(defaults.driver()))
                .filter(name -> serves(io, name, path))
                .toList();
        Trials trials = new Trials(io, path);
        trials.calibrate(budget.toMillis() / 1e3 / ROUND_TRIPS, room);
        boolean striped = defaults.get("striping_factor").orElseThrow().status() == Hint.Status.APPLIED;
        List<Knob> knobs = Knob.of(striped, otherDrivers).stream()
                .filter(knob -> trials.hasDirectIo() || !knob.hint().startsWith("direct_"))
                .toList();

        List<String> lines = new ArrayList<>();
        lines.add("# Measured by hintio tune, by one process, with files of " + (trials.fileBytes() >> 20) + " MiB on "
                + defaults.fileSystem() + ".");
        lines.add("# Each gain comes on top of the hints above it. The default driver is " + defaults.driver() + ".");
        if (!trials.hasDirectIo()) {
            lines.add("# O_DIRECT is refused here, so reads may have come from the cache.");
        }
        for (Verdict verdict : new Search(trials::seconds, spent).run(knobs)) {
            lines.add("");
            lines.addAll(verdict.hintFileLines());
        }
        return lines;
    }
}
