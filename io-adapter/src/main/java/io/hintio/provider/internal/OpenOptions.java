package io.hintio.provider.internal;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.DSYNC;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.SYNC;
import static java.nio.file.StandardOpenOption.TRUNCATE_EXISTING;
import static java.nio.file.StandardOpenOption.WRITE;
import static java.util.Objects.requireNonNull;

import io.hintio.core.Info;
import io.hintio.core.Mode;
import io.hintio.core.Modes;
import java.nio.file.OpenOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileAttribute;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.Map;

/** The JDK's options for an open, checked by the default provider's rules and put in hintio's terms. */
public final class OpenOptions {
    final boolean readable;
    final boolean writable;
    final boolean append;
    final boolean truncate;
    final boolean sync;
    final boolean deleteOnClose;
    final boolean followLink;

    private final boolean create;
    private final boolean createNew;
    private final Map<String, String> hints = new LinkedHashMap<>();

    /** The hints of one open. */
    public record Hints(Info info) implements OpenOption {}

    OpenOptions(Info ofPath, Collection<? extends OpenOption> options, FileAttribute<?>... attributes) {
        // Turn sieving off by default. A file that may sieve locks the range of each write, so a write would wait for a
        // lock that the program itself has taken elsewhere with FileChannel.lock.
        hints.put("romio_ds_write", "disable");
        hints.putAll(ofPath.asMap());
        options.forEach(this::takeHints);
        if (options.contains(CREATE_NEW) && Callers.needsPrivateFile()) {
            hints.put("file_perm", "0600");
        }
        PermissionBits.atCreation(attributes)
                .ifPresent(bits -> hints.put("file_perm", "0" + Integer.toOctalString(bits)));
        append = options.contains(APPEND);
        writable = append || options.contains(WRITE);
        readable = options.contains(READ) || !writable;
        if (append && (readable || options.contains(TRUNCATE_EXISTING))) {
            throw new IllegalArgumentException("APPEND goes with neither READ nor TRUNCATE_EXISTING");
        }
        createNew = writable && options.contains(CREATE_NEW);
        create = createNew || (writable && options.contains(CREATE));
        truncate = writable && !createNew && options.contains(TRUNCATE_EXISTING);
        sync = options.contains(SYNC) || options.contains(DSYNC);
        deleteOnClose = options.contains(DELETE_ON_CLOSE);
        followLink = options.contains(CREATE_NEW) || !(deleteOnClose || options.contains(NOFOLLOW_LINKS));
    }

    private void takeHints(OpenOption option) {
        if (requireNonNull(option) instanceof Hints given) {
            hints.putAll(given.info.asMap());
        } else if (isDirect(option)) {
            hints.putAll(Map.of("direct_read", "true", "direct_write", "true"));
        } else if (!(option instanceof StandardOpenOption) && !option.equals(NOFOLLOW_LINKS)) {
            throw new UnsupportedOperationException(option + " is not supported");
        }
    }

    /**
     * Recognises the JDK's option {@code DIRECT} by its name, because its class is in a module that a trimmed runtime
     * may lack.
     */
    private static boolean isDirect(OpenOption option) {
        return option.getClass().getName().equals("com.sun.nio.file.ExtendedOpenOption")
                && option.toString().equals("DIRECT");
    }

    Modes modes() {
        Mode access = readable ? Mode.READ_WRITE : Mode.WRITE;
        // UNIQUE_OPEN keeps hintio from taking locks of its own. The JDK, too, takes only those that the program asks
        // for. An appender goes without it, in order to take turns with those on other hosts.
        Modes modes = (writable ? access : Mode.READ).and(append ? Mode.APPEND : Mode.UNIQUE_OPEN);
        modes = create ? modes.and(Mode.CREATE) : modes;
        modes = createNew ? modes.and(Mode.EXCLUSIVE) : modes;
        modes = truncate ? modes.and(Mode.TRUNCATE) : modes;
        return followLink ? modes : modes.and(Mode.NO_FOLLOW);
    }

    Info info() {
        return Info.of(hints);
    }
}
