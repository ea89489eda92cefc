package io.hintio.core.internal.devices;

/** A range of cores, both ends included. */
public record Cores(int first, int last) {
    static final int MAX = 999_999;

    /** What {@code *} stands for. It is wider than any range that can be written. */
    static final Cores ANY = new Cores(0, Integer.MAX_VALUE);

    boolean contains(int core) {
        return first <= core && core <= last;
    }

    /** Whether some core is in both ranges although neither is the more specific. */
    boolean rivals(Cores other) {
        boolean overlap = first <= other.last && other.first <= last;
        return overlap && !isNarrowerThan(other) && !other.isNarrowerThan(this);
    }

    int width() {
        return last - first;
    }

    private boolean isNarrowerThan(Cores other) {
        return other.contains(first) && other.contains(last) && width() < other.width();
    }

    @Override
    public String toString() {
        if (equals(ANY)) {
            return "*";
        }
        return first == last ? Integer.toString(first) : first + "-" + last;
    }
}
