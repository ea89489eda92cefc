package io.hintio.netcdf;

import static io.hintio.internal.array.Shapes.invalid;

import io.hintio.ParallelFile;
import io.hintio.core.ErrorClass;
import io.hintio.core.HintIOException;
import io.hintio.core.Mode;
import io.hintio.core.internal.layout.Layout;
import io.hintio.group.internal.Codec;
import io.hintio.group.internal.CollectiveCall;
import io.hintio.internal.array.Batch;
import io.hintio.internal.array.Gaps;
import io.hintio.internal.array.Tally;
import io.hintio.internal.collective.Team;
import io.hintio.internal.reactive.ControlOperations;
import io.hintio.internal.reactive.FileHandle;
import io.hintio.internal.reactive.LoopFile;
import io.hintio.netcdf.Claims.Claim;
import io.hintio.netcdf.Header.Entry;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.Stream;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/**
 * One rank's part in moving the data of an open file. Data is written first, then fill values into what is left, and the
 * header or its count of records last. So nothing is written twice, and a reader is shown only what is whole.
 */
final class Dataset {
    final Header header;
    final Progress progress;
    private final ParallelFile file;
    private final LoopFile loopFile;
    private final Team team;
    private final Datasets ofHandle;

    /** Whether the file was shorter than its header says. Making it longer would turn the missing data into zeros. */
    private final boolean cutShort;

    private boolean counted;
    private boolean lastWriteFailed;
    private volatile boolean writtenSinceRead;

    /** {@code fileBytes} is 0 for a new file, which has no header yet. */
    Dataset(ParallelFile file, Datasets ofHandle, Header header, long fileBytes) {
        this.file = file;
        this.loopFile = FileHandle.Parts.file(file);
        this.team = Team.of(file);
        this.header = header;
        this.progress = new Progress(header, fileBytes > 0, header.recordsIn(fileBytes));
        this.cutShort = fileBytes > 0 && fileBytes < header.dataEnd(progress.records());
        this.counted = header.records() != Header.UNCOUNTED;
        this.writtenSinceRead = fileBytes == 0;
        this.ofHandle = ofHandle;
    }

    Mono<Void> write(List<Slice> slices, boolean whole) {
        return inTurn(() -> {
            Write write = new Write(slices);
            String name = whole ? "writeWhole" : "writeAll";
            return team.collective(name, name + " of netCDF", call -> write.agree(call, whole))
                    .delayUntil(all -> count())
                    .flatMap(write::transfer)
                    .then(Mono.defer(this::showWhatIsWhole));
        });
    }

    Mono<Void> readTogether(List<Slice> slices) {
        return inTurn(() -> prepareRead()
                .then(team.collective("readAll", "readAll of netCDF", call -> {
                    Batch batch = toRead(slices);
                    return call.allReduce((long) batch.transfers(), Codec.LONG, Math::max)
                            .map(rounds -> batch.together(team, rounds));
                }))
                .flatMap(transfers -> transfers)
                .onErrorMap(HintIOException.class, failure -> named("readAll", failure)));
    }

    Mono<Void> readAlone(List<Slice> slices) {
        Mono<Void> read = Mono.defer(() -> {
                    requireCurrent();
                    if (!progress.isAllShown()) {
                        throw invalid(
                                "some variables or records are only partly written; call sync first, or use readAll");
                    }
                    return toRead(slices).readAlone(team);
                })
                .onErrorMap(HintIOException.class, failure -> named("read", failure));
        return ofHandle.inOrder(read);
    }

    Mono<Void> sync() {
        return inTurn(() -> show(true).then(file.sync()));
    }

    /** Shows the new records if all are whole, and otherwise the variables of fixed size if those are. */
    Mono<Void> showWhatIsWhole() {
        return (progress.hidden(true).isEmpty() ? Mono.just(false) : areWhole(true))
                .flatMap(recordsWhole -> recordsWhole
                        ? show(true)
                        : areWhole(false).flatMap(whole -> whole ? show(false) : Mono.empty()));
    }

    private Mono<Boolean> areWhole(boolean withRecords) {
        if (progress.certainlyHasGaps(withRecords)) {
            return Mono.just(false);
        }
        List<Gaps> unsure = progress.hidden(withRecords).stream()
                .map(progress::gapsOf)
                .filter(gaps -> !gaps.areNone())
                .toList();
        if (unsure.isEmpty()) {
            return Mono.just(true);
        }
        return team.collective(
                "writeAll",
                "the search for gaps in a netCDF file",
                call -> Flux.fromIterable(unsure)
                        .concatMap(gaps -> gaps.first(call))
                        .hasElements()
                        .map(found -> !found));
    }

    private Mono<Void> inTurn(Supplier<Mono<Void>> work) {
        return ofHandle.turns.take(() -> {
            requireCurrent();
            return work.get();
        });
    }

    private void requireCurrent() {
        if (ofHandle.hasReplaced(this)) {
            throw invalid("the file has been created anew since; use the result of that call");
        }
    }

    Mono<Void> finish() {
        if (lastWriteFailed && !progress.isAllShown()) {
            String lost = progress.hasHeader()
                    ? "the records from number " + progress.shownRecords() + " on are left out"
                    : "the file has no header";
            return Mono.error(new HintIOException(ErrorClass.IO, lost + ", since the last write failed")
                    .during("close", file.path()));
        }
        return show(true);
    }

    private Mono<Void> show(boolean withRecords) {
        long records = withRecords ? progress.records() : progress.shownRecords();
        boolean grows = records > progress.shownRecords();
        if (progress.hasHeader() && !grows) {
            return Mono.empty();
        }
        // Without the sync, the count could reach the disk or the server before the records do, which other hosts may
        // still hold. Nobody sees a replacement before its close, which syncs.
        Mono<Void> stored = grows && !loopFile.spec().has(Mode.REPLACE) ? file.sync() : Mono.empty();
        Mono<Void> stated =
                progress.hasHeader() ? writeCount(records) : writeOnce(0, () -> HeaderWriter.encode(header, records));
        return fill(withRecords).then(stored).then(stated).then(Mono.fromRunnable(() -> progress.shown(withRecords)));
    }

    private Mono<Void> fill(boolean withRecords) {
        List<Entry> variables = withRecords
                ? Stream.concat(progress.hidden(false).stream(), progress.hidden(true).stream())
                        .toList()
                : progress.hidden(false);
        return new Filler(team, header).fill(variables, progress::gapsOf);
    }

    /** Gives a count to a file that has none, whose readers would otherwise take a record that is begun for a whole one. */
    private Mono<Void> count() {
        return counted ? Mono.empty() : writeCount(progress.shownRecords()).doOnSuccess(nothing -> counted = true);
    }

    private Mono<Void> writeCount(long records) {
        return writeOnce(Header.RECORDS_AT, () -> HeaderWriter.recordCount(header.format(), records));
    }

    /** A host may write back a whole cached page, so it first drops what other hosts may have changed. */
    private Mono<Void> writeOnce(long offset, Supplier<ByteBuffer> bytes) {
        boolean shared = team.size() > 1 && loopFile.spec().cacheMayGoStale();
        return team.collective(
                "write",
                "the header of a netCDF file",
                call -> call.rank() != team.firstAggregator()
                        ? Mono.<Void>empty()
                        : (shared ? ControlOperations.refresh(loopFile, "write") : Mono.empty())
                                .then(team.writeInCall(offset, bytes.get()))
                                .then());
    }

    /** Lets the writers read fill values from what they have not written yet, and each other's data. */
    private Mono<Void> prepareRead() {
        if (!writtenSinceRead) {
            return Mono.empty();
        }
        return fill(true)
                .then(team.size() > 1 && loopFile.spec().cacheMayGoStale() ? file.sync() : Mono.empty())
                .doOnSuccess(nothing -> writtenSinceRead = false);
    }

    private Batch toRead(List<Slice> slices) {
        Batch batch = new Batch(
                false, slices.stream().map(slice -> slice.piece(header)).toList());
        for (Slice slice : slices) {
            long needed = slice.entry().hasRecords() ? slice.recordsFor(slice.positions()) : 0;
            if (needed > progress.records()) {
                throw new HintIOException(
                        ErrorClass.END_OF_FILE,
                        "the variable " + slice.entry().name() + " has " + progress.records()
                                + " records, so none has the number " + (needed - 1));
            }
        }
        return batch;
    }

    private HintIOException named(String operation, HintIOException failure) {
        return failure.operation().isPresent() ? failure : failure.during(operation, file.path());
    }

    /** One subscription to a write. */
    private final class Write {
        private final List<Slice> slices;
        private final Map<Integer, List<Layout>> hidden = new HashMap<>();
        private Batch batch = new Batch(true, List.of());

        Write(List<Slice> slices) {
            this.slices = slices;
        }

        /** Checks the arguments of all ranks before any of them writes, and emits what they add to the progress. */
        Mono<Claims> agree(CollectiveCall call, boolean whole) {
            if (loopFile.spec().has(Mode.READ)) {
                throw new HintIOException(ErrorClass.READ_ONLY, "the file is not open for writing");
            }
            if (cutShort) {
                throw new HintIOException(
                        ErrorClass.END_OF_FILE,
                        "the file is shorter than the " + header.dataEnd(progress.records())
                                + " bytes that its header describes, so a write could hide what is missing");
            }
            batch = new Batch(
                    true,
                    slices.stream()
                            .flatMap(slice -> Stream.of(slice.piece(header), slice.padding(header)))
                            .toList());
            Claims own = claims(true, hidden);
            return (whole ? refuseGaps(call) : Mono.empty()).then(call.allReduce(own, Claims.CODEC, Claims::plus));
        }

        Mono<Void> transfer(Claims all) {
            lastWriteFailed = true;
            writtenSinceRead = true;
            return batch.together(team, all.transfers()).doOnSuccess(nothing -> {
                progress.wrote(all, hidden);
                lastWriteFailed = false;
            });
        }

        private Mono<Void> refuseGaps(CollectiveCall call) {
            Map<Integer, List<Layout>> own = new HashMap<>();
            return call.allReduce(claims(false, own), Claims.CODEC, Claims::plus)
                    .flatMapIterable(all -> all.variables().entrySet())
                    .concatMap(named -> {
                        Entry variable = header.variables().get(named.getKey());
                        Claim claim = named.getValue();
                        long slab = variable.slabElements();
                        return new Gaps(
                                        claim.firstSlab() * slab,
                                        claim.endSlab() * slab,
                                        claim.tally(),
                                        own.getOrDefault(variable.id(), List.of()))
                                .refuse(call, "the variable " + variable.name(), variable.shape(claim.endSlab()));
                    })
                    .then();
        }

        /** Also adds the positions that it tallies to {@code tallied}. */
        private Claims claims(boolean onlyHidden, Map<Integer, List<Layout>> tallied) {
            SortedMap<Integer, Claim> variables = new TreeMap<>();
            long records = 0;
            for (Slice slice : slices) {
                Entry variable = slice.entry();
                Layout positions = onlyHidden ? progress.hiddenOf(variable, slice.positions()) : slice.positions();
                records = Math.max(records, slice.recordsFor(positions));
                tallied.computeIfAbsent(variable.id(), none -> new ArrayList<>())
                        .add(positions);
                Claim claim = new Claim(slice.variable().firstRecord, slice.endSlab(), Tally.of(positions));
                variables.merge(variable.id(), claim, Claim::plus);
            }
            return new Claims(batch.transfers(), records, variables);
        }
    }
}
