package io.hintio.core.internal.posix;

/** Linux's device numbers. */
public final class Devices {
    private Devices() {}

    /** The number that {@code stat} gives for a device, as {@code makedev} computes it. */
    public static long number(long major, long minor) {
        return (major & 0xFFF) << 8 | (major & ~0xFFFL) << 32 | (minor & 0xFF) | (minor & ~0xFFL) << 12;
    }
}
