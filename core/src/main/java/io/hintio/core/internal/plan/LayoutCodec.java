package io.hintio.core.internal.plan;

import io.hintio.core.ErrorClass;
import io.hintio.core.HintIOException;
import io.hintio.core.internal.layout.Layout;
import java.util.stream.LongStream;
import net.openhft.chronicle.bytes.BytesIn;
import net.openhft.chronicle.bytes.BytesOut;

/** The form in which a rank tells an aggregator which bytes it wants. */
public final class LayoutCodec {
    private LayoutCodec() {}

    /** Appends a layout. A regular one takes a few words, however many pieces it has. */
    public static void write(Layout layout, BytesOut<?> message) {
        layout.encode(message::writeLong);
    }

    /** Reads one layout, checking it as a view's factories would. */
    public static Layout read(BytesIn<?> message) {
        try {
            return Layout.decode(() -> word(message), message.readRemaining() / Long.BYTES);
        } catch (IllegalArgumentException | ArithmeticException e) {
            throw new HintIOException(ErrorClass.NOT_SAME, "a rank sent a malformed view: " + e.getMessage(), null, e);
        }
    }

    /**
     * What the owner of a domain needs to know: a layout with the same bytes inside that domain. Of a list, only the
     * pieces that reach into the domain remain.
     */
    public static Layout neededIn(Layout domain, Layout layout) {
        Layout near = layout.within(domain.start(), domain.end());
        if (!near.isList()) {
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

    private static long word(BytesIn<?> message) {
        if (message.readRemaining() < Long.BYTES) {
            throw new IllegalArgumentException("the message ends too soon");
        }
        return message.readLong();
    }
}
