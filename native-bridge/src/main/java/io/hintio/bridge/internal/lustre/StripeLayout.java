package io.hintio.bridge.internal.lustre;

import io.hintio.core.Info;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/**
 * A plain striped layout, and its form as Lustre's {@code struct lov_user_md}: packed, in the host's byte order.
 *
 * @param stripeBytes the stripe size; 0 leaves it to the directory
 * @param stripes the stripe count; 0 leaves it to the directory, and -1 is every target
 * @param firstTarget the first storage target; -1 is any
 */
record StripeLayout(long stripeBytes, int stripes, int firstTarget) {
    static final StripeLayout ANY = new StripeLayout(0, 0, -1);

    private static final String UNIT = "striping_unit";
    private static final String FACTOR = "striping_factor";
    private static final String START = "start_iodevice";

    private static final int MAGIC_V1 = 0x0BD10BD0;
    private static final int MAGIC_V3 = 0x0BD30BD0;
    private static final int MAGIC_COMPOSITE = 0x0BD60BD0;
    private static final int STRIPE_BYTES_OFFSET = 24;
    private static final int STRIPES_OFFSET = 28;
    private static final int FIRST_TARGET_OFFSET = 30;
    private static final int V1_BYTES = 32;
    private static final int V3_BYTES = 48;
    private static final int OBJECT_BYTES = 24;
    private static final int OBJECT_TARGET_OFFSET = 20;
    private static final int MOST_STRIPES = 2000;
    private static final long SMALLEST_STRIPE = 64 << 10;

    /** A stripe size that Lustre would refuse is left out, so that it does not cost the file its stripe count too. */
    static StripeLayout of(Info hints) {
        long unit = hints.get(UNIT).map(Long::parseLong).orElse(0L);
        return new StripeLayout(
                unit % SMALLEST_STRIPE == 0 && unit < 1L << Integer.SIZE ? unit : 0,
                hints.get(FACTOR).map(Integer::parseInt).orElse(0),
                hints.get(START).map(Integer::parseInt).orElse(-1));
    }

    Info toInfo() {
        return Info.of(
                UNIT,
                Long.toString(stripeBytes),
                FACTOR,
                Integer.toString(stripes),
                START,
                Integer.toString(firstTarget));
    }

    ByteBuffer encode() {
        return header(V1_BYTES)
                .putInt(STRIPE_BYTES_OFFSET, (int) stripeBytes)
                .putShort(STRIPES_OFFSET, (short) stripes)
                .putShort(FIRST_TARGET_OFFSET, (short) firstTarget);
    }

    /** Room for the largest answer. Going in, the stripe count tells Lustre how many objects fit. */
    static ByteBuffer query() {
        return header(V3_BYTES + MOST_STRIPES * OBJECT_BYTES).putShort(STRIPES_OFFSET, (short) MOST_STRIPES);
    }

    static StripeLayout decode(ByteBuffer answer) throws IOException {
        int magic = answer.getInt(0);
        if (magic != MAGIC_V1 && magic != MAGIC_V3) {
            throw new IOException(
                    magic == MAGIC_COMPOSITE
                            ? "it is a composite (PFL) layout, which has no single stripe count"
                            : "its magic number 0x" + Integer.toHexString(magic) + " is unknown");
        }
        int stripes = Short.toUnsignedInt(answer.getShort(STRIPES_OFFSET));
        // In an answer the header's slot for the first target holds the layout's generation instead.
        int firstObject = magic == MAGIC_V1 ? V1_BYTES : V3_BYTES;
        return new StripeLayout(
                Integer.toUnsignedLong(answer.getInt(STRIPE_BYTES_OFFSET)),
                stripes,
                stripes == 0 ? -1 : answer.getInt(firstObject + OBJECT_TARGET_OFFSET));
    }

    private static ByteBuffer header(int capacity) {
        return ByteBuffer.allocateDirect(capacity)
                .order(ByteOrder.nativeOrder())
                .putInt(0, MAGIC_V1);
    }
}
