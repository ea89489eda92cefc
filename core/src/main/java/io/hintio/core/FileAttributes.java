package io.hintio.core;

import java.nio.ByteBuffer;
import java.util.Collections;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/**
 * A file's attributes together with its extended ones, among which are its ACLs. They hold all that decides who may use
 * the file.
 *
 * @param info what {@code lstat} gives
 * @param extended the values of the extended attributes, by their full names, such as {@code user.checksum} and
 *     {@code system.posix_acl_access}. Each character of a name stands for one byte. The attributes in which a file
 *     system shows its own state, such as a stripe layout, are left out.
 * @param unreadable the names of those that the file has, or may have, but whose values could not be read
 */
public record FileAttributes(FileInfo info, Map<String, ByteBuffer> extended, Set<String> unreadable) {
    /** Copies the collections. */
    public FileAttributes {
        extended = views(extended);
        unreadable = Set.copyOf(unreadable);
    }

    /** The values are read-only buffers, whose positions are the caller's to move. */
    @Override
    public Map<String, ByteBuffer> extended() {
        return views(extended);
    }

    /** Whether the two have the same mode, owner, group and extended attributes. */
    public boolean sameAccessAs(FileAttributes other) {
        return info.permissions() == other.info.permissions()
                && info.owner().equals(other.info.owner())
                && info.group().equals(other.info.group())
                && extended.equals(other.extended)
                && unreadable.equals(other.unreadable);
    }

    private static Map<String, ByteBuffer> views(Map<String, ByteBuffer> values) {
        Map<String, ByteBuffer> views = new TreeMap<>();
        values.forEach((name, value) -> views.put(name, value.slice().asReadOnlyBuffer()));
        return Collections.unmodifiableMap(views);
    }
}
