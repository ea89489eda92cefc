package io.hintio.internal.mount;

import java.util.Locale;

/** The kinds of call about names, as the counters and the warning of a stall show them. */
public enum NameCall {
    /** Finds out whether a component of a path is a link, which may lead to another mount. */
    LOOKUP,
    STATFS,
    OPEN,
    STAT,
    LIST,
    CLOSEDIR,
    MKDIR,
    RENAME,
    DELETE,
    LINK,
    READLINK,
    /** Sets permissions, times, the owner or extended attributes. */
    SETATTR,
    SYNC_DIRECTORY,
    /** Sets or reads a stripe layout. */
    LAYOUT,
    /** Makes the client drop what it has cached about a name. */
    REFRESH,
    /** Takes or frees one of hintio's own lock files. */
    LOCK,
    /** Reads a hint file or a device map. */
    CONFIGURATION;

    String word() {
        return name().toLowerCase(Locale.ROOT);
    }
}
