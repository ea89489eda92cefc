package io.hintio.cli.tune;

import static java.util.Objects.requireNonNull;

import io.hintio.HintIO;
import io.hintio.core.HintIOException;
import io.hintio.core.Hints;
import io.hintio.core.Settings;
import java.io.File;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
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
     * @param directory may have a file system's prefix
     * @param staleness how long a reader may miss another program's change to a file; zero if not at all
     * @param progress told between trials what share of the budget is gone
     * @param closeAtExit closes the instances that this made, if a signal ends the JVM before this returns
     */
    public static List<String> tune(
            String directory,
            Duration budget,
            Duration staleness,
            DoubleConsumer progress,
            Consumer<List<HintIO>> closeAtExit) {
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
        // The second instance is used only for storage without a mount. An instance connects at its first use, so it
        // costs nothing otherwise.
        try (HintIO io = HintIO.builder().settings(bare).build();
                HintIO otherClient = HintIO.builder().settings(bare).build();
                ScratchDirectory scratch =
                        new ScratchDirectory(io, directory, () -> closeAtExit.accept(List.of(io, otherClient)))) {
            try {
                Path place = requireNonNull(io.resolve(directory).block());
                // On storage without a mount, the path starts with the file system's prefix.
                boolean mounted = place.isAbsolute();
                UncachedWriter uncached = new UncachedWriter(io, mounted ? null : otherClient);
                Trials trials = new Trials(io, scratch, uncached);
                Probe probe = new Probe(io, scratch.resolve("probe"));
                List<Knob> knobs = Knob.of(probe.otherDrivers(), probe::changesSomething);
                trials.calibrate(budget.toMillis() / 1e3 / ROUND_TRIPS, mounted ? largestFileIn(place) : LARGEST_FILE);
                KeepOpen keepOpen = new KeepOpen(mounted ? place : withoutPrefix(place), staleness);
                List<List<String>> paragraphs = new Search(trials::seconds, spent).run(knobs, keepOpen);

                List<String> lines = heading(probe.defaults(), trials.fileBytes(), uncached.wasRefused());
                for (List<String> paragraph : paragraphs) {
                    lines.add("");
                    lines.addAll(paragraph);
                }
                return lines;
            } catch (HintIOException failure) {
                if (scratch.isRemoved()) {
                    return List.of();
                }
                throw failure;
            }
        }
    }

    /** Some storage reports no size at all, such as a CephFS without a manager daemon. That does not mean it is full. */
    static long largestFileIn(Path directory) {
        File mounted = directory.toFile();
        return mounted.getTotalSpace() == 0 ? LARGEST_FILE : Math.min(LARGEST_FILE, mounted.getUsableSpace() / 4);
    }

    /** A pattern in a hint file matches a path without its prefix. */
    private static Path withoutPrefix(Path unmounted) {
        return Path.of("/").resolve(unmounted.getName(0).relativize(unmounted));
    }

    private static List<String> heading(Hints defaults, long fileBytes, boolean readsAreCached) {
        List<String> lines = new ArrayList<>();
        lines.add("# Measured by hintio tune, by one process, with files of " + (fileBytes >> 20) + " MiB on "
                + defaults.fileSystem() + ".");
        lines.add("# Each gain comes on top of the hints above it. The default driver is " + defaults.driver() + ".");
        lines.add(
                readsAreCached
                        ? "# O_DIRECT is refused here, so reads may have come from the cache."
                        : "# The file of a streamed read was written past this client's cache.");
        return lines;
    }
}
