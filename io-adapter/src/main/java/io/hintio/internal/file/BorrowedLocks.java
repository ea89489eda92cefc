package io.hintio.internal.file;

import io.hintio.core.ErrorClass;
import io.hintio.core.HintIOException;
import io.hintio.internal.mount.Cancellation;
import io.hintio.internal.runtime.Failures;
import io.hintio.internal.runtime.Loop;
import io.hintio.spi.DriverFile;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;

/**
 * Supplies byte-range locks for a file whose driver has none, by opening a second descriptor that has them. Only writes
 * take these locks, so that another handle's sieved write cannot overwrite them with old bytes. The descriptor is
 * normally opened with the file. If {@code romio_ds_write} is set later, the first write that needs a lock opens it.
 */
public final class BorrowedLocks {
    private final Function<Cancellation, Mono<DriverFile>> opener;
    private volatile @Nullable DriverFile descriptor;

    // Loop only.
    private final List<Outcome> waiting = new ArrayList<>(0);

    public BorrowedLocks(Function<Cancellation, Mono<DriverFile>> opener) {
        this.opener = opener;
    }

    /**
     * Opens the descriptor together with the file, before anybody is likely to have renamed or deleted it. A failure is
     * ignored here, since the first write tries again and reports it.
     */
    public Mono<Void> openEarly(Cancellation cancellation) {
        return open(cancellation).onErrorComplete();
    }

    /** Null until it is open. */
    @Nullable
    DriverFile descriptor() {
        return descriptor;
    }

    /** Opens the descriptor for a write that needs it. Writes that arrive meanwhile wait for the same open. */
    void openLate(Loop loop, Outcome outcome) {
        waiting.add(outcome);
        if (waiting.size() == 1) {
            open(new Cancellation())
                    .subscribe(
                            null,
                            failure -> loop.execute(() -> tellWaiting(refusal(Failures.of(failure)))),
                            () -> loop.execute(() -> tellWaiting(null)));
        }
    }

    private Mono<Void> open(Cancellation cancellation) {
        return opener.apply(cancellation).doOnNext(file -> descriptor = file).then();
    }

    private void tellWaiting(@Nullable HintIOException failure) {
        List<Outcome> told = List.copyOf(waiting);
        waiting.clear();
        told.forEach(outcome -> outcome.ended(0, failure));
    }

    private static HintIOException refusal(HintIOException cause) {
        return new HintIOException(
                ErrorClass.IO,
                "romio_ds_write needs a byte-range lock, which this driver lacks, and the file could not be opened"
                        + " again to take one: " + cause.reason(),
                cause.errno().orElse(null),
                cause);
    }
}
