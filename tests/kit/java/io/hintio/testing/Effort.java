package io.hintio.testing;

/** How hard the seeded tests try: {@code -Dlong} makes them long, and {@code -Dseed=N} gives them other input. */
public final class Effort {
    public static final boolean LONG = Boolean.getBoolean("long");

    /** Whether the {@link Slow} tests and those on real servers run. {@code -Dfull} adds them, and so does {@code -Dlong}. */
    public static final boolean FULL = LONG || Boolean.getBoolean("full");

    public static final long SEED = Long.getLong("seed", 1);

    private Effort() {}

    static boolean isFull() {
        return FULL;
    }

    public static int of(int quick, int inLongRun) {
        return LONG ? inLongRun : quick;
    }
}
