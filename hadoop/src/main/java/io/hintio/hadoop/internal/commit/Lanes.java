package io.hintio.hadoop.internal.commit;

import io.hintio.hadoop.internal.Failures;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.UUID;
import java.util.stream.IntStream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The directories in which an attempt's files wait for the commit. Linux creates one file at a time in a directory, so
 * the files are dealt out among several. All attempts of a JVM share them, which saves each attempt their making, and
 * no two hosts contend for one. Lanes and files have hidden names, since a reader's pattern may reach into the job's
 * directory.
 */
final class Lanes {
    private static final Logger LOG = LoggerFactory.getLogger(Lanes.class);
    private static final int COUNT = 12;
    private static final String OF_THIS_JVM = uniqueWord();

    /** Enough of a name for the patterns of a hint file, and short enough in any encoding for one more prefix. */
    private static final int KEPT_CHARACTERS = 48;

    private final Store store;
    private final Path job;
    private final String ofThisAttempt = uniqueWord();
    private final Lane[] lanes;
    private int files;

    Lanes(Store store, Path job) {
        this.store = store;
        this.job = job;
        this.lanes = IntStream.range(0, COUNT).mapToObj(Lane::new).toArray(Lane[]::new);
    }

    static String uniqueWord() {
        return Long.toUnsignedString(UUID.randomUUID().getLeastSignificantBits(), Character.MAX_RADIX);
    }

    /** The last component, or as much of its end as can follow a prefix. */
    static String endOf(Path name) {
        String last = name.getFileName().toString();
        int dropped = Math.max(0, last.codePointCount(0, last.length()) - KEPT_CHARACTERS);
        return last.substring(last.offsetByCodePoints(0, dropped));
    }

    /** A name that no other file of the job has, and that ends as this one does. */
    Place next(Path name) {
        Lane lane = lanes[files % COUNT];
        String unique = "_" + ofThisAttempt + "-" + files++ + "-" + endOf(name);
        return new Place(lane.path.resolve(unique), lane);
    }

    /** A file's name in a lane. */
    record Place(Path path, Lane lane) {
        OutputStream create(Attempt.Opener opener) throws IOException {
            if (lane.wasMadeHere()) {
                try {
                    return opener.create(path);
                } catch (FileNotFoundException removed) {
                    LOG.debug("The job has ended, or an earlier one had its ID", removed);
                }
            }
            Failures.run(lane::ensure);
            return opener.create(path);
        }
    }

    /** Fails unless the driver has made the job's directory and has not yet removed it. */
    static void requireJob(Store store, Path job) throws IOException {
        if (!store.has(job)) {
            throw new IOException(job + " is missing: either the job has ended, or this host does not share the"
                    + " directory with the job's driver");
        }
    }

    final class Lane {
        final Path path;
        private boolean exists;

        Lane(int number) {
            path = job.resolve("_" + OF_THIS_JVM + "-" + number);
        }

        /** It spares all attempts but the first a look at the lane. */
        boolean wasMadeHere() {
            return store.hasMade(path);
        }

        synchronized void ensure() throws IOException {
            if (!exists && !store.has(path)) {
                requireJob(store, job);
                store.makeDirectory(path);
            }
            exists = true;
        }
    }
}
