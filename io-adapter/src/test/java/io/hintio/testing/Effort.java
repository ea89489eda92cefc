package io.hintio.testing;

/** How hard the seeded tests try: {@code -Dlong} makes them long, and {@code -Dseed=N} gives them other input. */
public final class Effort {
    public static final boolean LONG = Boolean.getBoolean("long");
    public static final long SEED = Long.getLong("seed", 1);

    private Effort() {}

    public static int of(int quick, int inLongRun) {
        return LONG ? inLongRun : quick;
    }
}
