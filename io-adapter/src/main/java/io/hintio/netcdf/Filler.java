package io.hintio.netcdf;

import io.hintio.core.View;
import io.hintio.group.internal.Codec;
import io.hintio.internal.array.Batch;
import io.hintio.internal.array.Gaps;
import io.hintio.internal.array.Piece;
import io.hintio.internal.array.Views;
import io.hintio.internal.collective.Team;
import io.hintio.internal.memory.Memory;
import io.hintio.netcdf.Header.Entry;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.function.Function;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/**
 * Writes fill values where no rank has written. Each rank writes an equal share. Here as for data, the padding after a
 * slab is written with its last element, so that it leaves no gap between the values of a record.
 */
record Filler(Team team, Header header) {
    private static final String KIND = "the fill values of a netCDF file";

    /** Collective. The gaps of each variable range over whole slabs. */
    Mono<Void> fill(List<Entry> variables, Function<Entry, Gaps> gapsOf) {
        List<Piece> regular = new ArrayList<>();
        List<Entry> begun = new ArrayList<>();
        for (Entry variable : variables) {
            Gaps gaps = gapsOf.apply(variable);
            if (gaps.all().elements() == 0) {
                View slabs = View.contiguous(
                                offsetOf(variable, gaps.from()), variable.slabBytes() + header.padding(variable))
                        .repeated(header.recordBytes(), (gaps.to() - gaps.from()) / variable.slabElements());
                regular.add(shareOf(variable, slabs));
            } else if (!gaps.areNone()) {
                begun.add(variable);
            }
        }
        return write(regular)
                .then(Flux.fromIterable(begun)
                        .concatMap(variable -> fillBetweenParts(variable, gapsOf.apply(variable)))
                        .then());
    }

    private Mono<Void> write(List<Piece> shares) {
        if (shares.isEmpty()) {
            return Mono.empty();
        }
        Batch batch = new Batch(true, shares);
        return team.collective("write", KIND, call -> call.allReduce((long) batch.transfers(), Codec.LONG, Math::max))
                .flatMap(rounds -> batch.together(team, rounds));
    }

    private Flux<Void> fillBetweenParts(Entry variable, Gaps gaps) {
        return gaps.windows()
                .concatMap(start -> team.collective("write", KIND, call -> gaps.missing(call, start))
                        .filter(missing -> !missing.isEmpty())
                        .flatMap(missing -> write(List.of(shareOf(variable, viewOf(variable, start, missing))))));
    }

    /** The bytes of the elements that are set, counted from the position {@code start}. */
    private View viewOf(Entry variable, long start, BitSet elements) {
        long perSlab = variable.slabElements();
        LongStream.Builder ranges = LongStream.builder();
        for (int from = elements.nextSetBit(0), clear = 0; from >= 0; ) {
            clear = from < clear ? clear : elements.nextClearBit(from);
            int count = (int) Math.min(clear - from, perSlab - (start + from) % perSlab);
            long padding = (start + from + count) % perSlab == 0 ? header.padding(variable) : 0;
            ranges.add(offsetOf(variable, start + from))
                    .add((long) count * variable.type().bytes() + padding);
            from = elements.nextSetBit(from + count);
        }
        long[] pairs = ranges.build().toArray();
        return Views.of(pairs.length / 2, i -> pairs[2 * i], i -> pairs[2 * i + 1]);
    }

    private long offsetOf(Entry variable, long position) {
        long perSlab = variable.slabElements();
        return variable.begin()
                + position / perSlab * header.recordBytes()
                + position % perSlab * variable.type().bytes();
    }

    private Piece shareOf(Entry variable, View all) {
        int size = variable.type().bytes();
        long elements = all.size() / size;
        long each = (elements + team.size() - 1) / team.size();
        long first = Math.min(elements, each * team.rank());
        return piece(variable, all.slice(first * size, Math.min(each, elements - first) * size));
    }

    static Piece piece(Entry variable, View filled) {
        return new Piece(filled, new Repeated(variable.fill(), filled.size()));
    }

    /** One value, again and again. */
    private static final class Repeated implements Memory {
        private final byte[] value;
        private final long length;

        Repeated(byte[] value, long length) {
            this.value = value;
            this.length = length;
        }

        @Override
        public long length() {
            return length;
        }

        @Override
        public @Nullable ByteBuffer window(long at, int maxLength) {
            return null;
        }

        @Override
        public void copyTo(long at, ByteBuffer target, int index, int count) {
            int done = Math.min(count, value.length);
            for (int i = 0; i < done; i++) {
                target.put(index + i, value[(int) ((at + i) % value.length)]);
            }
            while (done < count) {
                int more = Math.min(done, count - done);
                target.put(index + done, target, index, more);
                done += more;
            }
        }

        @Override
        public void copyFrom(long at, ByteBuffer source, int index, int count) {
            throw new UnsupportedOperationException("fill values are only written");
        }
    }
}
