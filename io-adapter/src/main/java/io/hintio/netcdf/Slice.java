package io.hintio.netcdf;

import static io.hintio.internal.array.Shapes.invalid;

import io.hintio.array.ArrayPart;
import io.hintio.array.ElementType;
import io.hintio.core.HintIOException;
import io.hintio.core.View;
import io.hintio.core.internal.layout.Layout;
import io.hintio.internal.array.Encoding;
import io.hintio.internal.array.Piece;
import io.hintio.internal.array.Selection;
import io.hintio.internal.array.Values;
import io.hintio.netcdf.Header.Entry;
import java.nio.ByteOrder;

/** A part of a variable with its values, as the caller gave them. {@link #piece} checks them, and comes first. */
record Slice(Variable variable, ArrayPart part, Object values, boolean write) {
    Entry entry() {
        return variable.entry;
    }

    Piece piece(Header header) {
        try {
            requireIn(header);
            Selection selection = Selection.of(part);
            int size = entry().type().bytes();
            View view = variable.spansRecords() ? selection.view(size, header.recordBytes()) : selection.view(size);
            ElementType<?> type = values instanceof char[] && entry().type().isStoredAs(ElementType.CHAR)
                    ? ElementType.CHAR
                    : entry().type().element();
            return new Values(Encoding.of(type), ByteOrder.BIG_ENDIAN, selection, values, !write)
                    .at(view.displacedBy(begin(header)));
        } catch (HintIOException refusal) {
            throw refusal.withReason("the variable " + entry().name() + ": " + refusal.reason());
        }
    }

    /** The fill values for the padding after each slab of which this has the last element. */
    Piece padding(Header header) {
        long bytes = header.padding(entry());
        Selection selection = Selection.of(part);
        if (bytes == 0 || selection.count() == 0) {
            return Piece.EMPTY;
        }
        View after = variable.spansRecords()
                ? selection.afterRows(bytes, header.recordBytes())
                : View.contiguous(0, positions().end() % entry().slabElements() == 0 ? bytes : 0);
        return Filler.piece(entry(), after.displacedBy(begin(header) + entry().slabBytes()));
    }

    private long begin(Header header) {
        return entry().begin() + variable.firstRecord * header.recordBytes();
    }

    /** The row-major positions of the part's elements in the variable, with all its records. */
    Layout positions() {
        return Layout.of(part.view(1)).shift(variable.firstRecord * entry().slabElements());
    }

    /** The number after the last slab that the part's shape has. */
    long endSlab() {
        return variable.firstRecord + variable.recordsOf(part.shape());
    }

    /** How many records a file needs to have these positions of this variable. */
    long recordsFor(Layout positions) {
        return entry().hasRecords() && positions.size() > 0 ? (positions.end() - 1) / entry().slabElements() + 1 : 0;
    }

    @SuppressWarnings("ReferenceEquality") // Another file may have an equal variable.
    private void requireIn(Header header) {
        if (entry().id() >= header.variables().size() || header.variables().get(entry().id()) != entry()) {
            throw invalid("it belongs to another NetCdf");
        }
        long slabs = endSlab();
        if (entry().hasRecords() && slabs > header.maxRecords()) {
            throw invalid(
                    "this " + header.format() + " file can have " + header.maxRecords() + " records, not " + slabs);
        }
    }
}
