package io.hintio.netcdf;

import io.hintio.ParallelFile;
import io.hintio.core.Mode;
import io.hintio.internal.collective.Team;
import io.hintio.internal.reactive.FileHandle;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;

/**
 * What all the {@link NetCdf} objects of one handle share. Their calls take turns. A handle that may write has only one
 * {@link Dataset} at a time, since each would fill in what the other has written.
 */
final class Datasets implements FileHandle.Format {
    final Turns turns;
    private final boolean writes;
    private final Mono<Void> lastWork;
    private volatile @Nullable Dataset writer;

    private Datasets(ParallelFile file) {
        this.turns = new Turns(Team.of(file));
        this.writes = !FileHandle.Parts.file(file).spec().has(Mode.READ);
        this.lastWork = turns.take(() -> Mono.justOrEmpty(writer).flatMap(Dataset::finish))
                .cache();
    }

    static Datasets of(ParallelFile file) {
        return (Datasets) FileHandle.Parts.adopt(file, new Datasets(file));
    }

    @Override
    public Mono<Void> lastWork() {
        return lastWork;
    }

    /** Where nothing is written the order cannot show, so the reads run side by side. */
    Mono<Void> inOrder(Mono<Void> read) {
        return writes ? turns.takeAlone(read) : read;
    }

    @Nullable
    Dataset writer() {
        return writer;
    }

    /** Lets this dataset take the place of any earlier writer. */
    void add(Dataset dataset) {
        if (writes) {
            writer = dataset;
        }
    }

    boolean hasReplaced(Dataset dataset) {
        return writes && !dataset.equals(writer);
    }
}
