package io.hintio.bridge.internal.lustre;

import io.hintio.bridge.internal.striping.Stripes;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** A view of Lustre's {@code struct lov_user_md}: the whole layout of a file, or one component of it. */
final class PlainLayout {
    private static final int MAGIC = 0x0BD10BD0;
    private static final int MAGIC_WITH_POOL = 0x0BD30BD0;
    private static final int MAGIC_WITH_TARGET_LIST = 0x0BD50BD0;

    private static final int PATTERN_OFFSET = 4;
    private static final int STRIPE_BYTES_OFFSET = 24;
    private static final int COUNT_OFFSET = 28;
    private static final int FIRST_TARGET_OFFSET = 30;
    private static final int HEADER_BYTES = 32;
    private static final int POOL_BYTES = 16;
    private static final int OBJECT_BYTES = 24;
    private static final int OBJECT_TARGET_OFFSET = 20;

    private static final int PATTERN_RAID0 = 0x1;
    private static final int PATTERN_ON_METADATA_TARGET = 0x100;
    private static final int PATTERN_OVERSTRIPED = 0x200;

    /** Counts from here up mean every target, once or several times each. */
    private static final int FIRST_ALL_TARGETS_COUNT = 0xFFE0;

    private final ByteBuffer bytes;

    /** Changes go to the buffer. */
    PlainLayout(ByteBuffer bytes) {
        this.bytes = bytes.order(ByteOrder.LITTLE_ENDIAN);
        int magic = bytes.getInt(0);
        if (magic != MAGIC && magic != MAGIC_WITH_POOL && magic != MAGIC_WITH_TARGET_LIST) {
            throw new IllegalArgumentException(
                    "it is foreign or of an unknown kind, with the magic number 0x" + Integer.toHexString(magic));
        }
    }

    /** A layout that leaves everything to the file system. */
    static ByteBuffer unsetBytes() {
        return ByteBuffer.allocate(HEADER_BYTES).order(ByteOrder.LITTLE_ENDIAN).putInt(0, MAGIC);
    }

    boolean isOnMetadataTarget() {
        return (pattern() & PATTERN_ON_METADATA_TARGET) != 0;
    }

    /**
     * The layout's stripes. The first target is read from the first object, and so is unknown until the file has
     * objects. The header has a field for it, but Lustre uses that field for other things in its answers.
     */
    Stripes stripes(boolean hasObjects) {
        int count = Short.toUnsignedInt(bytes.getShort(COUNT_OFFSET));
        int objects = HEADER_BYTES + (hasPool() ? POOL_BYTES : 0);
        boolean placed = hasObjects && count > 0 && bytes.limit() >= objects + OBJECT_BYTES;
        int targets = count >= FIRST_ALL_TARGETS_COUNT ? Stripes.ALL_TARGETS : count;
        return new Stripes(
                Integer.toUnsignedLong(bytes.getInt(STRIPE_BYTES_OFFSET)),
                isOnMetadataTarget() ? 1 : targets,
                placed ? bytes.getInt(objects + OBJECT_TARGET_OFFSET) : Stripes.ANY_TARGET);
    }

    /**
     * The request for a new file, with this layout's values where the hints set none. Lustre itself would fill those
     * from the file system's default, usually one stripe, and not from the directory's.
     */
    ByteBuffer request(Stripes asked) {
        ByteBuffer request =
                ByteBuffer.allocateDirect(HEADER_BYTES + POOL_BYTES).order(ByteOrder.LITTLE_ENDIAN);
        request.putInt(0, hasPool() ? MAGIC_WITH_POOL : MAGIC)
                .putInt(STRIPE_BYTES_OFFSET, bytes.getInt(STRIPE_BYTES_OFFSET))
                .putShort(COUNT_OFFSET, asked.count() == 0 ? bytes.getShort(COUNT_OFFSET) : (short) asked.count());
        if (hasPool()) {
            request.put(HEADER_BYTES, bytes, HEADER_BYTES, POOL_BYTES);
        }
        if (asked.count() == 0 && (pattern() & PATTERN_OVERSTRIPED) != 0) {
            request.putInt(PATTERN_OFFSET, PATTERN_RAID0 | PATTERN_OVERSTRIPED);
        }
        PlainLayout changed = new PlainLayout(request);
        changed.setStripeBytes(asked.stripeBytes());
        changed.setFirstTarget(asked.firstTarget());
        return request;
    }

    /** Takes the other's stripe size and count where this layout has none. The server adds a missing pool itself. */
    PlainLayout fillFrom(PlainLayout other) {
        if (bytes.getInt(STRIPE_BYTES_OFFSET) == 0) {
            bytes.putInt(STRIPE_BYTES_OFFSET, other.bytes.getInt(STRIPE_BYTES_OFFSET));
        }
        if (bytes.getShort(COUNT_OFFSET) == 0) {
            bytes.putShort(COUNT_OFFSET, other.bytes.getShort(COUNT_OFFSET));
        }
        return this;
    }

    /** A size of 0 changes nothing. */
    void setStripeBytes(long stripeBytes) {
        if (stripeBytes > 0) {
            bytes.putInt(STRIPE_BYTES_OFFSET, (int) stripeBytes);
        }
    }

    void setFirstTarget(int target) {
        bytes.putShort(FIRST_TARGET_OFFSET, (short) target);
    }

    /** The striping pattern. A directory that names none has -1 there, which counts as plain striping. */
    private int pattern() {
        int pattern = bytes.getInt(PATTERN_OFFSET);
        return pattern == -1 ? PATTERN_RAID0 : pattern;
    }

    private boolean hasPool() {
        return bytes.getInt(0) != MAGIC;
    }
}
