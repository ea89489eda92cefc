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
import java.util.EnumSet;
import java.util.Set;

/** The JDK's options for an open, checked by the default provider's rules and put in hintio's terms. */
public final class OpenOptions {
    final boolean readable;
    final boolean writable;
    final boolean append;
    final boolean truncate;
    final boolean sync;
    final boolean deleteOnClose;
    final boolean followLink;
    final Modes modes;
    final Info info;

    /** The hints of one open. */
    public record Hints(Info info) implements OpenOption {}

    OpenOptions(Info ofPath, Iterable<? extends OpenOption> options, FileAttribute<?>... attributes) {
        Set<StandardOpenOption> standard = EnumSet.noneOf(StandardOpenOption.class);
        Info hints = ofPath;
        boolean noFollow = false;
        for (OpenOption option : options) {
            if (requireNonNull(option) instanceof StandardOpenOption known) {
                standard.add(known);
            } else if (option instanceof Hints given) {
                hints = hints.withAll(given.info);
            } else if (option.equals(NOFOLLOW_LINKS)) {
                noFollow = true;
            } else if (isDirect(option)) {
                hints = hints.withAll(Info.of("direct_read", "true", "direct_write", "true"));
            } else {
                throw new UnsupportedOperationException(option + " is not supported");
            }
        }
        sync = standard.contains(SYNC) || standard.contains(DSYNC);
        if (sync) {
            hints = hints.with("hintio_buffering", "disable");
        }
        boolean onlyNew = standard.contains(CREATE_NEW);
        int permissions = PermissionBits.atCreation(attributes);
        if (permissions == PermissionBits.NOT_GIVEN && onlyNew && Callers.needsPrivateFile()) {
            permissions = 0600;
        }
        info = permissions == PermissionBits.NOT_GIVEN ? hints : withPermissions(hints, permissions);
        append = standard.contains(APPEND);
        writable = append || standard.contains(WRITE);
        readable = !writable || standard.contains(READ);
        if (append && (readable || standard.contains(TRUNCATE_EXISTING))) {
            throw new IllegalArgumentException("APPEND goes with neither READ nor TRUNCATE_EXISTING");
        }
        truncate = writable && !onlyNew && standard.contains(TRUNCATE_EXISTING);
        deleteOnClose = standard.contains(DELETE_ON_CLOSE);
        followLink = onlyNew || !(deleteOnClose || noFollow);

        Mode access = !writable ? Mode.READ : readable ? Mode.READ_WRITE : Mode.WRITE;
        // UNIQUE_OPEN keeps hintio from taking locks of its own. The JDK, too, takes only those that the program asks
        // for. An appender goes without it, in order to take turns with those on other hosts.
        // Naming the access again adds no mode.
        modes = access.and(
                append ? Mode.APPEND : Mode.UNIQUE_OPEN,
                writable && (onlyNew || standard.contains(CREATE)) ? Mode.CREATE : access,
                writable && onlyNew ? Mode.EXCLUSIVE : access,
                truncate ? Mode.TRUNCATE : access,
                followLink ? access : Mode.NO_FOLLOW);
    }

    static Info withPermissions(Info hints, int permissions) {
        return hints.with("file_perm", "0".concat(Integer.toOctalString(permissions & 0777)));
    }

    /**
     * Recognises the JDK's option {@code DIRECT} by its name, because its class is in a module that a trimmed runtime
     * may lack.
     */
    private static boolean isDirect(OpenOption option) {
        return option.getClass().getName().equals("com.sun.nio.file.ExtendedOpenOption")
                && option.toString().equals("DIRECT");
    }
}
