package io.hintio.cli.tune;

import io.hintio.HintIO;
import io.hintio.ParallelFile;
import io.hintio.core.ErrorClass;
import io.hintio.core.HintIOException;
import io.hintio.core.Info;
import io.hintio.core.Mode;
import java.nio.ByteBuffer;
import java.util.SplittableRandom;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** Times workloads on scratch files. */
final class Trials {
    static final long SMALLEST_FILE = 1 << 20;

    private static final int CHUNK = 64 << 10;
    private static final int BLOCK = 4 << 10;
    private static final int DEPTH = 32;
    private static final int WARM_UP_TRIPS = 10;

    private final HintIO io;
    private final String path;
    private final UncachedWriter uncached;
    private final SmallFiles listed;
    private final SmallFiles reopened;
    private final ByteBuffer data = ByteBuffer.allocateDirect((int) SMALLEST_FILE);
    private final SplittableRandom random = new SplittableRandom(1);
    private long fileBytes = SMALLEST_FILE;

    Trials(HintIO io, ScratchDirectory scratch, UncachedWriter uncached) {
        this.io = io;
        this.path = scratch.resolve("trial");
        this.uncached = uncached;
        this.listed = new SmallFiles(io, scratch.resolve("listed"));
        this.reopened = new SmallFiles(io, scratch.resolve("reopened"));
        while (data.hasRemaining()) {
            data.putLong(random.nextLong());
        }
    }

    long fileBytes() {
        return fileBytes;
    }

    /** Doubles the size of the trial file until writing and reading it takes about this long. */
    void calibrate(double seconds, long mostBytes) {
        // The JVM is warmed up first. Its slow start would look like slow storage, and the file would then stay too
        // small to show a difference between buffer sizes.
        for (double warmed = 0; warmed < WARM_UP_TRIPS * seconds; ) {
            warmed += roundTrip();
        }
        while (2 * fileBytes <= mostBytes && Math.min(roundTrip(), roundTrip()) < seconds / 2) {
            fileBytes *= 2;
        }
    }

    private double roundTrip() {
        return write(Info.empty()) + read(Info.empty());
    }

    double seconds(Workload workload, Info hints) {
        return switch (workload) {
            case WRITE -> write(hints);
            case READ -> {
                delete();
                uncached.write(path, hints, fileBytes, content());
                yield read(hints);
            }
            case MIXED -> write(hints) + read(hints) + readAtRandom(hints);
            case SMALL_FILES -> time(SmallFiles.LISTED_BYTES, listed.createListAndDelete(hints));
            case REOPEN -> {
                reopened.prepareToReopen(hints).block();
                double seconds = time(SmallFiles.REREAD_BYTES, reopened.reopen(hints));
                reopened.deleteReopened().block();
                yield seconds;
            }
        };
    }

    /**
     * Deletes the trial file. Each write needs a new file, because hints about striping apply only when a file is
     * created.
     */
    private void delete() {
        io.delete(path).onErrorComplete(ScratchDirectory::isMissing).block();
    }

    private Flux<ByteBuffer> content() {
        return Flux.range(0, (int) (fileBytes / CHUNK))
                .map(chunk -> data.slice(chunk % (data.capacity() / CHUNK) * CHUNK, CHUNK));
    }

    private double write(Info hints) {
        delete();
        return time(
                fileBytes,
                io.withFile(
                        path,
                        Mode.WRITE.and(Mode.CREATE),
                        hints,
                        file -> file.write(content())
                                .flatMap(written -> file.sync().thenReturn(written))));
    }

    private double read(Info hints) {
        return time(
                fileBytes,
                io.withFile(
                        path,
                        Mode.READ,
                        hints,
                        file -> file.scan(ByteBuffer::remaining).reduce(0L, Long::sum)));
    }

    private double readAtRandom(Info hints) {
        int each = (int) Math.max(1, fileBytes / CHUNK / DEPTH);
        return time(
                (long) each * DEPTH * BLOCK,
                io.withFile(
                        path,
                        Mode.READ,
                        hints,
                        file -> Flux.range(0, DEPTH)
                                .flatMap(reader -> reader(file, each))
                                .reduce(0L, Long::sum)));
    }

    private Flux<Long> reader(ParallelFile file, int reads) {
        ByteBuffer block = ByteBuffer.allocate(BLOCK);
        return Flux.range(0, reads)
                .concatMap(read -> file.read(random.nextLong(fileBytes / BLOCK) * BLOCK, block.clear()));
    }

    private double time(long expectedBytes, Mono<Long> work) {
        long start = System.nanoTime();
        long moved = work.blockOptional().orElse(0L);
        if (moved != expectedBytes) {
            throw new HintIOException(ErrorClass.IO, moved + " of " + expectedBytes + " bytes were moved")
                    .during("tune", path);
        }
        return (System.nanoTime() - start) / 1e9;
    }
}
