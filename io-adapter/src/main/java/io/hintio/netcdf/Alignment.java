package io.hintio.netcdf;

import io.hintio.core.Info;
import io.hintio.core.internal.hints.HintTable;
import io.hintio.core.internal.hints.MergedHints;
import io.hintio.core.internal.plan.StripeMap;
import io.hintio.group.internal.Codec;
import io.hintio.internal.reactive.LoopFile;

/** Where the parts of a new file may start. Each number is in bytes, and 0 if there is no such hint or no stripe. */
record Alignment(long header, long variable, long record, long stripe) {
    static final Codec<Alignment> CODEC = Codec.of(
            (out, own) -> out.writeLong(own.header)
                    .writeLong(own.variable)
                    .writeLong(own.record)
                    .writeLong(own.stripe),
            in -> new Alignment(in.readLong(), in.readLong(), in.readLong(), in.readLong()));

    /** The count of records changes while other hosts write data, so it should share no page with theirs. */
    private static final long PAGE = 4096;

    static Alignment of(LoopFile file) {
        MergedHints hints = file.hints();
        Info actual = file.plain().layout();
        long stripe = actual.get(HintTable.HINTIO_LAYOUT_COMPONENTS.name())
                .map(text -> StripeMap.parse(text).components().stream()
                        .mapToLong(StripeMap.Component::stripeBytes)
                        .max()
                        .orElse(0))
                .or(() -> actual.get(HintTable.STRIPING_UNIT.name()).map(Long::parseLong))
                .or(() -> actual.get(HintTable.HINTIO_BLOCK_SIZE.name()).map(Long::parseLong))
                .orElse(hints.get(HintTable.STRIPING_UNIT));
        return new Alignment(
                hints.get(HintTable.NC_HEADER_ALIGN_SIZE),
                hints.get(HintTable.NC_VAR_ALIGN_SIZE),
                hints.get(HintTable.NC_RECORD_ALIGN_SIZE),
                stripe);
    }

    long afterHeader(long headerBytes) {
        return next(headerBytes, header > 0 ? header : PAGE);
    }

    long variableAt(long earliest, long bytes) {
        return next(earliest, variable > 0 ? variable : stripeFor(bytes));
    }

    long recordsAt(long earliest, long recordBytes) {
        return next(earliest, record > 0 ? record : stripeFor(recordBytes));
    }

    /** A stripe for each small variable would leave the file mostly holes. */
    private long stripeFor(long bytes) {
        return stripe > 0 && bytes >= stripe ? stripe : 1;
    }

    private static long next(long offset, long unit) {
        return Header.aligned(offset, Header.aligned(unit, 4));
    }
}
