package io.hintio.core.internal.devices;

import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;

/**
 * A host's name, short or qualified, or {@code *}.
 *
 * @param text in lower case and without a final dot
 */
public record HostName(String text) {
    static final HostName ANY = new HostName("*");

    public static HostName of(String name) {
        String lower = name.toLowerCase(Locale.ROOT);
        return new HostName(lower.endsWith(".") ? lower.substring(0, lower.length() - 1) : lower);
    }

    /** Whether both can name one host: {@code a} matches {@code a.x.org}, which does not match {@code a.y.org}. */
    public boolean matches(HostName other) {
        return text.equals(other.text) || qualifies(other) || other.qualifies(this);
    }

    /** The name without its domain. An IP address has none. */
    public String shortName() {
        int dot = text.indexOf('.');
        return dot < 0 || isAddress() ? text : text.substring(0, dot);
    }

    /**
     * Throws if this name matches the records of several different hosts, as {@code a} matches both {@code a.x.org} and
     * {@code a.y.org}.
     */
    <T> void requireOneHost(List<T> records, Function<T, HostName> host, Function<T, MapPosition> position) {
        HostName fullest = records.stream()
                .map(host)
                .max(Comparator.comparingInt(name -> name.text.length()))
                .orElse(this);
        for (T record : records) {
            if (!host.apply(record).matches(fullest)) {
                throw position.apply(record)
                        .error("host " + this + " could be " + host.apply(record) + " or " + fullest
                                + "; set HINTIO_HOSTNAME to its full name");
            }
        }
    }

    boolean isAny() {
        return equals(ANY);
    }

    private boolean qualifies(HostName shorter) {
        return text.startsWith(shorter.text) && text.startsWith(".", shorter.text.length()) && !isAddress();
    }

    private boolean isAddress() {
        return text.chars().allMatch(c -> c == '.' || Character.isDigit(c));
    }

    @Override
    public String toString() {
        return text;
    }
}
