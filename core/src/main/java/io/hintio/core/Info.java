package io.hintio.core;

import io.hintio.core.internal.text.InfoLimits;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Keys and values that a caller hands to an open, as {@code MPI_Info} does. Immutable and insertion-ordered. Keys are
 * case-sensitive here; the merge matches known hints in any case. A key has at most 255 characters, and a value 1024.
 */
public final class Info {
    private static final Info EMPTY = new Info(new LinkedHashMap<>());

    private final Map<String, String> entries;
    /** Computed once, because each open uses its infos as keys in the cache of merged hints. */
    private final int hash;

    private Info(Map<String, String> entries) {
        this.entries = Collections.unmodifiableMap(entries);
        this.hash = entries.hashCode();
    }

    /** An info with no keys. */
    public static Info empty() {
        return EMPTY;
    }

    /** An info from alternating keys and values. */
    public static Info of(String... keysAndValues) {
        if (keysAndValues.length % 2 != 0) {
            throw new HintIOException(
                    ErrorClass.ARG, "info key " + keysAndValues[keysAndValues.length - 1] + " has no value");
        }
        Map<String, String> entries = new LinkedHashMap<>();
        for (int i = 0; i < keysAndValues.length; i += 2) {
            entries.put(keysAndValues[i], keysAndValues[i + 1]);
        }
        return of(entries);
    }

    /**
     * An info with the map's entries, in its order.
     *
     * @throws HintIOException {@code INFO_KEY} for an empty or overlong key, {@code INFO_VALUE} for an overlong value
     */
    public static Info of(Map<String, String> entries) {
        entries.forEach(Info::check);
        return new Info(new LinkedHashMap<>(entries));
    }

    /** This info with the key set. A key that was already set keeps its position. */
    public Info with(String key, String value) {
        return withAll(of(key, value));
    }

    /** As {@link #with(String, String)}, for a size or a count. */
    public Info with(String key, long value) {
        return with(key, Long.toString(value));
    }

    /** This info with every key of the other one set, overwriting as {@link #with} does. */
    public Info withAll(Info other) {
        Map<String, String> merged = new LinkedHashMap<>(entries);
        merged.putAll(other.entries);
        return new Info(merged);
    }

    /** This info without the key. */
    public Info without(String key) {
        Map<String, String> rest = new LinkedHashMap<>(entries);
        rest.remove(key);
        return new Info(rest);
    }

    /** The key's value, if it is set. */
    public Optional<String> get(String key) {
        return Optional.ofNullable(entries.get(key));
    }

    /** The entries in insertion order, unmodifiable. */
    public Map<String, String> asMap() {
        return entries;
    }

    /** Whether no key is set. */
    public boolean isEmpty() {
        return entries.isEmpty();
    }

    private static void check(String key, String value) {
        if (key.isEmpty() || key.length() > InfoLimits.MAX_KEY_LENGTH) {
            throw new HintIOException(
                    ErrorClass.INFO_KEY,
                    "an info key has 1 to " + InfoLimits.MAX_KEY_LENGTH + " characters, not " + key.length());
        }
        if (value.length() > InfoLimits.MAX_VALUE_LENGTH) {
            throw new HintIOException(
                    ErrorClass.INFO_VALUE,
                    "the value of " + key + " has " + value.length() + " characters; the limit is "
                            + InfoLimits.MAX_VALUE_LENGTH);
        }
    }

    /**
     * Infos are equal when they hold the same entries in the same order. The order matters because, if a hint is set
     * under two spellings, the first one wins.
     */
    @Override
    public boolean equals(@Nullable Object other) {
        return other == this
                || (other instanceof Info that
                        && Arrays.equals(
                                entries.entrySet().toArray(),
                                that.entries.entrySet().toArray()));
    }

    @Override
    public int hashCode() {
        return hash;
    }

    @Override
    public String toString() {
        return entries.toString();
    }
}
