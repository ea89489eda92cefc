package io.hintio.internal.array;

import io.hintio.core.Range;
import io.hintio.core.View;
import java.util.AbstractList;
import java.util.List;
import java.util.function.IntToLongFunction;

/** Builds large views. */
public final class Views {
    public static final View EMPTY = View.contiguous(0, 0);

    private Views() {}

    /** A list of ranges, without an object kept for each. */
    public static View of(int count, IntToLongFunction offset, IntToLongFunction length) {
        return View.of(new AbstractList<Range>() {
            @Override
            public Range get(int index) {
                return new Range(offset.applyAsLong(index), length.applyAsLong(index));
            }

            @Override
            public int size() {
                return count;
            }
        });
    }

    /** Views in ascending order as one. They are joined in halves, which keeps the nesting shallow. */
    static View joined(List<View> views) {
        if (views.size() <= 1) {
            return views.isEmpty() ? EMPTY : views.get(0);
        }
        int half = views.size() / 2;
        return joined(views.subList(0, half)).followedBy(joined(views.subList(half, views.size())));
    }
}
