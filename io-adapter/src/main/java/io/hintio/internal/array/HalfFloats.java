package io.hintio.internal.array;

/** IEEE 754's binary16, for which Java 17 has no conversions. A half keeps all its bits on the way through a float. */
final class HalfFloats {
    private static final int SIGN = 0x8000;
    private static final int INFINITY = 0x7C00;
    private static final int FRACTION = 0x3FF;
    private static final int QUIET = 0x200;
    private static final int SMALLEST_NORMAL = 0x400;
    private static final int DROPPED_BITS = 13;
    private static final int BIAS_DIFFERENCE = (127 - 15) << 10;
    private static final int FLOAT_INFINITY = 0x7F80_0000;

    private HalfFloats() {}

    static float valueOf(int bits) {
        int magnitude = bits & (SIGN - 1);
        int wide;
        if (magnitude >= INFINITY) {
            wide = FLOAT_INFINITY | (magnitude & FRACTION) << DROPPED_BITS;
        } else if (magnitude >= SMALLEST_NORMAL) {
            wide = (magnitude + BIAS_DIFFERENCE) << DROPPED_BITS;
        } else {
            wide = Float.floatToRawIntBits(magnitude * 0x1p-24f);
        }
        return Float.intBitsToFloat((bits & SIGN) << Short.SIZE | wide);
    }

    /** The nearest half, and of two equally near the even one. */
    static int bitsOf(float value) {
        int raw = Float.floatToRawIntBits(value);
        int sign = (raw >>> Short.SIZE) & SIGN;
        int wide = raw & Integer.MAX_VALUE;
        if (wide > FLOAT_INFINITY) {
            int payload = (wide >> DROPPED_BITS) & FRACTION;
            return sign | INFINITY | (payload == 0 ? QUIET : payload);
        }
        if (Math.abs(value) < 0x1p-14f) {
            return sign | (int) Math.rint(Math.abs(value) * 0x1p24);
        }
        int belowHalfway = (1 << (DROPPED_BITS - 1)) - 1;
        int rounded = (wide + belowHalfway + ((wide >> DROPPED_BITS) & 1)) >> DROPPED_BITS;
        return sign | Math.min(INFINITY, rounded - BIAS_DIFFERENCE);
    }
}
