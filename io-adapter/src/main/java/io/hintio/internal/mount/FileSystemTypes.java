package io.hintio.internal.mount;

import io.hintio.core.Errno;
import io.hintio.core.ErrorClass;
import io.hintio.core.HintIOException;
import io.hintio.core.Settings;
import io.hintio.core.internal.select.Query;
import io.hintio.core.internal.select.Selector;
import io.hintio.core.internal.text.Logs;
import io.hintio.core.internal.text.Printable;
import io.hintio.core.spi.UnavailableException;
import io.hintio.spi.FileSystemType;
import io.hintio.spi.Volume;
import java.nio.file.FileSystems;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Locale;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;

/** Picks the file system of a name: by its prefix, else by {@code ROMIO_FSTYPE_FORCE}, else by the storage under it. */
public final class FileSystemTypes {
    private static final Logger LOG = Logs.named("io.hintio.hints");
    private static final String FORCE_VARIABLE = "ROMIO_FSTYPE_FORCE";
    private static final boolean WORKING_DIRECTORY_IS_GARBLED =
            System.getProperty("user.dir", "").indexOf('\uFFFD') >= 0;

    /**
     * The prefixes of ROMIO's drivers that hintio lacks. Sites' scripts use them, so they are accepted with a warning.
     */
    private static final Set<String> ROMIOS_OTHERS = Set.of("daos", "ime", "panfs", "pvfs2", "quobyte", "testfs");

    private final Selector<FileSystemType> selector;
    private final Set<String> names = new HashSet<>();
    private final Set<String> unmounted = new HashSet<>();
    private final Set<String> logged = ConcurrentHashMap.newKeySet();
    private final @Nullable FileSystemType forced;
    private final String forceWarning;

    /**
     * A name without its prefix.
     *
     * @param path absolute
     * @param type null if the storage decides
     * @param warning why a prefix or the variable is not followed; otherwise empty
     */
    public record Parsed(Path path, @Nullable FileSystemType type, String warning) {}

    public FileSystemTypes(Selector<FileSystemType> selector, Settings settings) {
        this.selector = selector;
        for (FileSystemType known : selector.all()) {
            names.add(known.name());
            if (known.onlyDriver().isPresent()) {
                unmounted.add(known.name());
            }
        }
        String value = settings.variable(FORCE_VARIABLE).orElse("").strip();
        // ROMIO reads only up to the colon.
        String name = value.split(":", -1)[0].toLowerCase(Locale.ROOT);
        FileSystemType type = null;
        String problem = "";
        if (lacksRules(name)) {
            problem = noRules(name);
        } else if (!value.isEmpty()) {
            try {
                type = named(name);
            } catch (HintIOException unusable) {
                problem = unusable.reason() + "; the variable is ignored";
            }
        }
        this.forced = type;
        this.forceWarning = problem.isEmpty() ? "" : warn(FORCE_VARIABLE + "=" + value + ": " + problem);
    }

    public Parsed parse(FileName name) {
        Path given = name.path();
        if (given != null) {
            if (!given.getFileSystem().equals(FileSystems.getDefault())) {
                throw new HintIOException(
                        ErrorClass.BAD_FILE, "the path belongs to another file system than the JVM's default");
            }
            if (!name.fileSystem().isEmpty()) {
                return new Parsed(given, named(name.fileSystem()), "");
            }
            String prefix = prefixOf(given);
            return prefix.isEmpty()
                    ? new Parsed(absolute(given, forced), forced, forceWarning)
                    : new Parsed(below(Path.of("/"), given, 1), named(prefix), "");
        }
        String prefix = prefixOf(name.text());
        String rest = name.text().substring(prefix.isEmpty() ? 0 : prefix.length() + 1);
        if (rest.isEmpty()) {
            throw new HintIOException(ErrorClass.NO_SUCH_FILE, "the file name is empty", Errno.ENOENT, null);
        }
        if (lacksRules(prefix)) {
            return new Parsed(absolute(Path.of(rest)), null, warn("the prefix " + prefix + ": " + noRules(prefix)));
        }
        FileSystemType type = prefix.isEmpty() ? forced : named(prefix);
        return new Parsed(absolute(Path.of(rest), type), type, prefix.isEmpty() ? forceWarning : "");
    }

    /** A file system that is not mounted does not hold the working directory, so its names start at its root. */
    private static Path absolute(Path path, @Nullable FileSystemType type) {
        return type != null && type.onlyDriver().isPresent() ? Path.of("/").resolve(path) : absolute(path);
    }

    /** The JVM knows its working directory only as text. If that is garbled, a relative name would lead elsewhere. */
    static Path absolute(Path path) {
        if (!path.isAbsolute() && WORKING_DIRECTORY_IS_GARBLED) {
            throw new HintIOException(
                    ErrorClass.BAD_FILE,
                    "the locale cannot spell the working directory; set LC_ALL to one that can, or give a full path");
        }
        return path.toAbsolutePath();
    }

    /**
     * Puts a name's prefix back on an absolute path that was found through it. Paths on storage without a mount need their
     * prefix: a caller who passed one on without it would reach the local file of that name.
     */
    public Path withPrefixOf(FileName name, Path found) {
        String selected = selectedBy(name);
        return unmounted.contains(selected) ? below(Path.of(selected + ":"), found, 0) : found;
    }

    /** Resolves the path's components, from the index {@code first} on, against {@code top}. */
    private static Path below(Path top, Path path, int first) {
        int count = path.getNameCount();
        return count > first ? top.resolve(path.subpath(first, count)) : top;
    }

    /** Whether the prefix, or else the variable, selects the file system of this name. */
    public boolean selects(String fileSystem, FileName name) {
        return selectedBy(name).equals(fileSystem);
    }

    private String selectedBy(FileName name) {
        Path path = name.path();
        String prefix = path == null ? prefixOf(name.text()) : prefixOf(path);
        String chosen = name.fileSystem().isEmpty() ? prefix : name.fileSystem();
        return chosen.isEmpty() && forced != null ? forced.name() : chosen;
    }

    /** The allowed file system of this name. */
    public FileSystemType named(String name) {
        return selector.selectNamed(name, type -> type).component();
    }

    /** The file system that serves a volume when nothing forces one. */
    public FileSystemType detect(Volume volume) {
        Query<FileSystemType, FileSystemType> recognising = type -> {
            if (!type.recognises(volume)) {
                throw new UnavailableException("it does not serve " + volume.type(), "force it with its prefix");
            }
            return type;
        };
        return selector.select(recognising).component();
    }

    public Selector<FileSystemType> selector() {
        return selector;
    }

    private String prefixOf(String name) {
        int colon = name.indexOf(':');
        String prefix = colon < 0 ? "" : name.substring(0, colon);
        return names.contains(prefix) || ROMIOS_OTHERS.contains(prefix) ? prefix : "";
    }

    private String prefixOf(Path path) {
        if (path.isAbsolute() || path.getNameCount() == 0) {
            return "";
        }
        String first = path.getName(0).toString();
        String prefix = first.endsWith(":") ? first.substring(0, first.length() - 1) : "";
        return unmounted.contains(prefix) ? prefix : "";
    }

    private boolean lacksRules(String name) {
        return ROMIOS_OTHERS.contains(name) && !names.contains(name);
    }

    private static String noRules(String name) {
        return "hintio has no rules for " + name
                + ", so the file is opened through its mount, as if no file system were named";
    }

    private String warn(String text) {
        String warning = Printable.of(text);
        if (logged.add(warning)) {
            LOG.warn("{}", warning);
        }
        return warning;
    }
}
