package io.hintio.internal.mount;

import java.util.Collection;
import java.util.Locale;
import java.util.stream.Collectors;

/** Something that storage may be trusted with. Where it is not, hintio takes a more careful way. */
public enum Property {
    /** A name leads to what the server has under it now, with no refresh. */
    FRESH_NAMES,
    /** An open file shows the size and the bytes that another host has synced, with no refresh. */
    FRESH_BYTES,
    /** A byte-range lock keeps other hosts out, and its next holder can see what the last one wrote. */
    LOCKS_BETWEEN_HOSTS,
    /** A lock keeps out the process's other handles of the file, and outlasts their close. */
    LOCKS_BETWEEN_HANDLES,
    /** Of several hosts that rename to one name with {@code RENAME_NOREPLACE}, at most one succeeds. */
    EXCLUSIVE_RENAME,
    /** Of several hosts that make a hard link of one name, at most one succeeds. */
    EXCLUSIVE_LINK,
    /** Writes with {@code O_APPEND} from several hosts never overwrite each other. */
    ATOMIC_APPEND;

    /** The name that users read and write, such as {@code exclusive-link}. */
    public String word() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    static String words(Collection<Property> properties) {
        return properties.stream().sorted().map(Property::word).collect(Collectors.joining("+"));
    }
}
