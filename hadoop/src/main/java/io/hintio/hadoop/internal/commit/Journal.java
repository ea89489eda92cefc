package io.hintio.hadoop.internal.commit;

import io.hintio.core.HintIOException;
import io.hintio.hadoop.internal.SideBySide;
import io.hintio.hadoop.internal.commit.Manifest.Entry;
import io.hintio.hadoop.internal.commit.Manifest.Kind;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The directories that a commit is about to replace. No portable call exchanges two directories, so a driver may die
 * while one of them has a hidden name. The next job on the table reads this list and closes the gap.
 */
final class Journal {
    private static final Logger LOG = LoggerFactory.getLogger(Journal.class);

    private Journal() {}

    static Path of(Path job) {
        return job.resolve("_swaps");
    }

    static void write(Store store, Path table, Path job, List<Swap> swaps) throws IOException {
        List<Entry> entries = swaps.stream()
                .map(swap -> new Entry(
                        Kind.PARTITION,
                        swap.label,
                        table.relativize(swap.target).toString()))
                .toList();
        store.write(of(job), Manifest.encode(entries));
    }

    /** It is harmless if the other job is still running. */
    static void recover(Store store, Path table, Path otherJob) throws IOException {
        List<Entry> entries;
        try {
            entries = store.has(of(otherJob)) ? Manifest.decode(store.read(of(otherJob))) : List.of();
        } catch (IOException | HintIOException failure) {
            // A list that is only partly written comes before any swap.
            LOG.warn("Cannot tell whether the job of {} was cut off in its commit: {}", otherJob, failure.getMessage());
            return;
        }
        SideBySide.each(entries, entry -> {
            Swap swap = new Swap(store, table.resolve(entry.target()).normalize(), entry.staged());
            if (swap.finishIfInterrupted()) {
                LOG.warn(
                        "{} was missing, because an overwrite was cut off. It now has that job's files, and the"
                                + " earlier ones are in {}",
                        swap.target,
                        swap.old);
            }
        });
    }
}
