package io.hintio.hadoop;

import io.hintio.ParallelFile;
import java.lang.ref.Cleaner;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Frees the file of a stream that was dropped without a close, as {@code java.io} does and Hadoop's users rely on. */
final class Abandoned {
    private static final Logger LOG = LoggerFactory.getLogger(Abandoned.class);
    private static final Cleaner CLEANER = Cleaner.create();

    private final Cleaner.Cleanable watch;
    private volatile boolean dismissed;

    Abandoned(Object stream, ParallelFile file) {
        watch = CLEANER.register(stream, () -> {
            if (!dismissed) {
                LOG.warn("A stream on {} was dropped without a close", file.path());
                file.close().onErrorComplete().subscribe();
            }
        });
    }

    /** The stream is closing the file itself. */
    void dismiss() {
        dismissed = true;
        watch.clean();
    }
}
