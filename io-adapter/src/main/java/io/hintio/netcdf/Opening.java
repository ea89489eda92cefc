package io.hintio.netcdf;

import io.hintio.ParallelFile;
import io.hintio.core.ErrorClass;
import io.hintio.core.HintIOException;
import io.hintio.core.Mode;
import io.hintio.group.internal.Codec;
import io.hintio.group.internal.CollectiveCall;
import io.hintio.internal.collective.Team;
import io.hintio.internal.reactive.ControlOperations;
import io.hintio.internal.reactive.FileHandle;
import io.hintio.internal.reactive.LoopFile;
import java.nio.ByteBuffer;
import java.util.Map;
import java.util.function.Supplier;
import java.util.zip.CRC32;
import reactor.core.publisher.Mono;

/** Brings all ranks to one header, of a new file or of an old one. One rank asks the storage, and tells the others. */
final class Opening {
    /** Nearly every header fits, so that one read is enough. */
    private static final int FIRST_READ_BYTES = 64 << 10;

    private static final Codec<Start> START = Codec.of(
            (out, start) -> out.writeBytes(start.header).writeLong(start.fileBytes),
            in -> new Start(in.readBytes(), in.readLong()));

    private final ParallelFile file;
    private final LoopFile loopFile;
    private final Team team;
    private final Datasets datasets;

    private record Start(ByteBuffer header, long fileBytes) {}

    Opening(ParallelFile file) {
        this.file = file;
        this.loopFile = FileHandle.Parts.file(file);
        this.team = Team.of(file);
        this.datasets = Datasets.of(file);
    }

    Mono<Dataset> create(Supplier<Draft> draft) {
        return datasets.turns.take(() -> begin(draft));
    }

    Mono<Dataset> open() {
        return datasets.turns.take(() -> Mono.justOrEmpty(datasets.writer()).switchIfEmpty(read()));
    }

    private Mono<Dataset> begin(Supplier<Draft> draft) {
        return team.collective("write", "the creation of a netCDF file", call -> {
                    if (loopFile.spec().has(Mode.READ)) {
                        throw new HintIOException(ErrorClass.READ_ONLY, "the file is not open for writing");
                    }
                    team.refuseAppend();
                    return fromOneRank(call, () -> Mono.just(Alignment.of(loopFile)), Alignment.CODEC)
                            .map(alignment -> draft.get().layOut(alignment))
                            .delayUntil(header -> call.requireSame(Map.of("the schema's checksum", checksum(header))))
                            .zipWhen(header -> fromOneRank(call, this::size, Codec.LONG));
                })
                // An old header must not describe the new data while that is incomplete.
                .delayUntil(agreed -> agreed.getT2() > 0 ? file.setSize(0) : Mono.empty())
                .map(agreed -> new Dataset(file, datasets, agreed.getT1(), 0))
                .doOnNext(datasets::add)
                .delayUntil(Dataset::showWhatIsWhole);
    }

    private Mono<Dataset> read() {
        return team.collective("read", "the reading of a netCDF header", call -> fromOneRank(call, this::start, START))
                .map(start ->
                        new Dataset(file, datasets, HeaderReader.decode(start.header.duplicate()), start.fileBytes))
                .doOnNext(datasets::add);
    }

    /** The size is asked for last, since another job may be appending. */
    private Mono<Start> start() {
        return header(FIRST_READ_BYTES)
                .flatMap(header -> size().map(size -> new Start(header, Math.max(size, header.remaining()))));
    }

    private Mono<ByteBuffer> header(int atMost) {
        ByteBuffer bytes = ByteBuffer.allocate(atMost);
        return team.readInCall(0, bytes).flatMap(count -> {
            try {
                HeaderReader.decode(bytes.flip());
                return Mono.just(bytes.flip());
            } catch (HintIOException refusal) {
                return refusal.errorClass() == ErrorClass.END_OF_FILE && count == atMost && atMost < Header.MAX_BYTES
                        ? header(Math.min(Header.MAX_BYTES, 16 * atMost))
                        : Mono.error(refusal);
            }
        });
    }

    /** {@link ParallelFile#size} waits for the collective calls in flight, so it would wait for this one for ever. */
    private Mono<Long> size() {
        return ControlOperations.size(loopFile);
    }

    private <T> Mono<T> fromOneRank(CollectiveCall call, Supplier<Mono<T>> source, Codec<T> codec) {
        int root = team.firstAggregator();
        return call.rank() == root
                ? source.get().flatMap(value -> call.broadcast(root, value, codec))
                : call.broadcast(root, null, codec);
    }

    private static String checksum(Header header) {
        CRC32 sum = new CRC32();
        sum.update(HeaderWriter.encode(header, 0));
        return Long.toHexString(sum.getValue());
    }
}
