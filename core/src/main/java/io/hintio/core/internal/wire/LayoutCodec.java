package io.hintio.core.internal.wire;

import io.hintio.core.internal.layout.Layout;
import io.hintio.group.internal.Codec;
import io.hintio.group.internal.MessageReader;
import java.nio.BufferUnderflowException;
import java.nio.LongBuffer;
import java.util.stream.LongStream;

/** The form in which a rank tells an aggregator which bytes it wants. */
public final class LayoutCodec {
    /** A regular layout takes a few words, however many pieces it has. Reading checks as a view's factories do. */
    public static final Codec<Layout> CODEC =
            Codec.of((out, layout) -> layout.encode(out.reserveLongs(layout.words())), LayoutCodec::read);

    private LayoutCodec() {}

    /**
     * What the owner of a domain needs to know: a layout with the same bytes inside that domain. Of a list, only the
     * pieces that reach into the domain remain.
     */
    public static Layout neededIn(Layout domain, Layout layout) {
        Layout near = layout.within(domain.start(), domain.end());
        if (!near.isList() || domain.isContiguous()) {
            return near;
        }
        LongStream.Builder offsets = LongStream.builder();
        LongStream.Builder lengths = LongStream.builder();
        long index = 0;
        while (index < near.size()) {
            long offset = near.fileOffset(index);
            long owned = domain.nextByte(offset);
            if (owned > offset) {
                index = near.bytesBefore(owned);
                continue;
            }
            // Whole pieces: cutting a long one at every stripe would lengthen the list.
            long stretchEnd = owned + domain.pieceLength(domain.bytesBefore(owned));
            long last = near.bytesBefore(stretchEnd) - 1;
            long to = last + near.pieceLength(last);
            near.forEachRun(index, to - index, (pieceOffset, length, stride, count) -> {
                offsets.add(pieceOffset);
                lengths.add(length);
                return true;
            });
            index = to;
        }
        return Layout.pieces(offsets.build().toArray(), lengths.build().toArray());
    }

    private static Layout read(MessageReader message) {
        LongBuffer words = message.readLongs();
        Layout layout;
        try {
            layout = Layout.decode(words);
        } catch (IllegalArgumentException | ArithmeticException e) {
            throw MessageReader.malformed("in a view, " + e.getMessage());
        } catch (BufferUnderflowException e) {
            throw MessageReader.malformed("a view is cut short");
        }
        if (words.hasRemaining()) {
            throw MessageReader.malformed("words follow a view");
        }
        return layout;
    }
}
