package io.hintio.internal.file;

import io.hintio.core.Errno;
import io.hintio.core.Range;
import io.hintio.internal.runtime.Failures;
import io.hintio.spi.Completion;
import io.hintio.spi.DriverFile;
import java.util.function.BiConsumer;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** Finds the parts of a file that are not holes, with {@code SEEK_DATA} and {@code SEEK_HOLE}. */
public final class DataRanges {
    private DataRanges() {}

    /** The ranges in order, within the size that the file has at subscription. */
    public static Flux<Range> of(OpenFile file) {
        return Controls.size(file)
                .flatMapMany(size -> next(file, 0, size).expand(last -> next(file, last.end(), size)));
    }

    private static Mono<Range> next(OpenFile file, long from, long size) {
        if (from >= size) {
            return Mono.empty();
        }
        return seek(file, (driver, done) -> driver.seekData(from, done))
                .filter(start -> start < size)
                .flatMap(start -> seek(file, (driver, done) -> driver.seekHole(start, done))
                        // A device may return the same offset for every seek. Its holes are then unknown, so report the
                        // rest of the file as data.
                        .map(end -> start < from || end <= start
                                ? new Range(from, size - from)
                                : new Range(start, Math.min(end, size) - start)))
                .onErrorComplete(failure -> Failures.is(failure, Errno.ENXIO))
                .onErrorReturn(
                        failure -> Failures.is(failure, Errno.EOPNOTSUPP, Errno.EINVAL, Errno.ESPIPE, Errno.ENOSYS),
                        new Range(from, size - from));
    }

    private static Mono<Long> seek(OpenFile file, BiConsumer<DriverFile, Completion> call) {
        return Controls.operation(
                file, Operation.Kind.AFTER_WRITES, "seek", done -> ControlCall.make(file, "seek", call, done));
    }
}
