package io.hintio.bridge.internal.ceph;

/** How CephFS spreads a file over objects, and which layouts hintio asks it for, with or without a mount. */
public record CephStripes(long unitBytes, int count, long objectBytes) {
    /** Holds the layout as text. It can be set only while the file is empty. */
    public static final String ATTRIBUTE = "ceph.file.layout";

    public static final String UNIT_RULE = "on CephFS it must be a multiple of 64 KiB, up to 64 MiB";
    public static final String COUNT_RULE = "on CephFS it must be a number of objects";

    private static final long SMALLEST_UNIT = 64 << 10;

    /** CephFS accepts larger stripes, but by default its object servers then refuse writes of over 90 MiB. */
    private static final long LARGEST_UNIT = 64 << 20;

    public static boolean takesUnit(long bytes) {
        return bytes % SMALLEST_UNIT == 0 && bytes <= LARGEST_UNIT;
    }

    /** A value that is not positive keeps the present one. An object must hold whole units. */
    public CephStripes changedTo(long newUnitBytes, int newCount) {
        long unit = newUnitBytes > 0 ? newUnitBytes : unitBytes;
        return new CephStripes(unit, newCount > 0 ? newCount : count, Math.max(unit, objectBytes - objectBytes % unit));
    }

    /** The value for {@link #ATTRIBUTE}. The pool, which it does not name, stays as it is. */
    public String text() {
        return "stripe_unit=" + unitBytes + " stripe_count=" + count + " object_size=" + objectBytes;
    }
}
