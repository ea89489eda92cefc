package io.hintio.bridge.internal.lustre;

import io.hintio.bridge.internal.striping.Stripes;
import io.hintio.core.Info;
import io.hintio.core.internal.hints.HintTable;
import io.hintio.core.internal.plan.StripeMap;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** A view of Lustre's {@code struct lov_comp_md_v1}: one or more mirrors, each with a plain layout for each stretch. */
final class CompositeLayout {
    private static final int MAGIC = 0x0BD60BD0;
    private static final int ENTRY_COUNT_OFFSET = 14;
    private static final int HEADER_BYTES = 32;
    private static final int ENTRY_BYTES = 48;
    private static final int FLAGS_OFFSET = 4;
    private static final int START_OFFSET = 8;
    private static final int END_OFFSET = 16;
    private static final int LAYOUT_OFFSET = 24;
    private static final int LAYOUT_BYTES_OFFSET = 28;
    private static final long END_OF_FILE = -1;

    private static final int STALE = 0x1;
    private static final int PREFERRED_FOR_WRITING = 0x4;
    private static final int INSTANTIATED = 0x10;
    private static final int EXTENSION = 0x40;
    private static final int PARITY = 0x80;

    private final ByteBuffer bytes;

    /** Never empty, and neither is a mirror. */
    private final List<List<Component>> mirrors = new ArrayList<>();

    private record Component(int flags, long start, long end, PlainLayout layout) {
        boolean is(int flag) {
            return (flags & flag) != 0;
        }

        Stripes stripes() {
            return layout.stripes(is(INSTANTIATED));
        }

        boolean fits(long stripeBytes) {
            return stripeBytes > 0 && start % stripeBytes == 0 && (end == END_OF_FILE || end % stripeBytes == 0);
        }
    }

    static boolean isComposite(ByteBuffer attribute) {
        return attribute.limit() >= HEADER_BYTES
                && attribute.order(ByteOrder.LITTLE_ENDIAN).getInt(0) == MAGIC;
    }

    /** Changes go to the buffer. */
    CompositeLayout(ByteBuffer bytes) {
        this.bytes = bytes;
        int entries = Short.toUnsignedInt(bytes.order(ByteOrder.LITTLE_ENDIAN).getShort(ENTRY_COUNT_OFFSET));
        for (int entry = HEADER_BYTES; entry < HEADER_BYTES + entries * ENTRY_BYTES; entry += ENTRY_BYTES) {
            int flags = bytes.getInt(entry + FLAGS_OFFSET);
            // An extension is room into which the component before it grows, and parity holds no bytes of the file.
            if ((flags & (EXTENSION | PARITY)) != 0) {
                continue;
            }
            long start = bytes.getLong(entry + START_OFFSET);
            if (start == 0 || mirrors.isEmpty()) {
                mirrors.add(new ArrayList<>());
            }
            ByteBuffer plain =
                    bytes.slice(bytes.getInt(entry + LAYOUT_OFFSET), bytes.getInt(entry + LAYOUT_BYTES_OFFSET));
            last(mirrors).add(new Component(flags, start, bytes.getLong(entry + END_OFFSET), new PlainLayout(plain)));
        }
        if (mirrors.isEmpty()) {
            throw new IllegalArgumentException("it has no components");
        }
    }

    /** The component that holds most of a large file. */
    PlainLayout lastComponent() {
        PlainLayout layout = last(writtenMirror()).layout();
        return layout.isOnMetadataTarget() ? new PlainLayout(PlainLayout.unsetBytes()) : layout;
    }

    /**
     * Gives the stripe size to each component whose ends are multiples of it, as Lustre demands, and the first target to
     * the first component that is on storage targets. Returns the attribute's new value.
     */
    byte[] changedTo(Stripes asked) {
        mirrors.stream()
                .flatMap(List::stream)
                .filter(component -> !component.layout().isOnMetadataTarget() && component.fits(asked.stripeBytes()))
                .forEach(component -> component.layout().setStripeBytes(asked.stripeBytes()));
        writtenMirror().stream()
                .map(Component::layout)
                .filter(layout -> !layout.isOnMetadataTarget() && asked.firstTarget() != Stripes.ANY_TARGET)
                .findFirst()
                .ifPresent(layout -> layout.setFirstTarget(asked.firstTarget()));
        byte[] attribute = new byte[bytes.limit()];
        bytes.get(0, attribute);
        return attribute;
    }

    /** All components, with the last one's size and count under the striping hints. */
    Info toInfo() {
        List<Component> mirror = writtenMirror();
        List<StripeMap.Component> parts = new ArrayList<>();
        int firstTarget = Stripes.ANY_TARGET;
        for (Component component : mirror) {
            Stripes stripes = component.stripes();
            long stripeBytes = Math.max(Stripes.SMALLEST_BYTES, stripes.stripeBytes());
            parts.add(new StripeMap.Component(component.start(), stripes.count(), stripeBytes));
            firstTarget = firstTarget == Stripes.ANY_TARGET ? stripes.firstTarget() : firstTarget;
        }
        Stripes widest = last(mirror).stripes();
        Info plain = new Stripes(widest.stripeBytes(), widest.count(), firstTarget).toInfo();
        return parts.size() == 1
                ? plain
                : plain.with(
                        HintTable.HINTIO_LAYOUT_COMPONENTS.name(),
                        StripeMap.of(parts).format());
    }

    /** Writes go to a mirror that is not stale, and to a preferred one if there is any. */
    private List<Component> writtenMirror() {
        return mirrors.stream()
                .min(Comparator.comparing((List<Component> mirror) -> has(mirror, STALE))
                        .thenComparing(mirror -> !has(mirror, PREFERRED_FOR_WRITING)))
                .orElseThrow();
    }

    private static boolean has(List<Component> mirror, int flag) {
        return mirror.stream().anyMatch(component -> component.is(flag));
    }

    private static <T> T last(List<T> list) {
        return list.get(list.size() - 1);
    }
}
