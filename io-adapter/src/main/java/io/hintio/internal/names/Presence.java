package io.hintio.internal.names;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.hintio.core.FileInfo;
import io.hintio.core.internal.text.SmallFile;
import io.hintio.internal.mount.Caller;
import io.hintio.internal.mount.Location;
import io.hintio.internal.mount.NameCall;
import io.hintio.spi.Namespace;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Shows other processes that this one is writing in a directory, by a <i>marker</i>: an empty file that it keeps locked.
 * The lock ends with the process, so a marker that can be locked proves that its writer has died.
 */
public final class Presence {
    private static final Pattern NAME =
            Pattern.compile("\\.hintio-run-([0-9a-f]{16})-[0-9a-f]{16}\\.(tree|file)\\.(\\w+)");

    /** The scope of a marker whose lock every host sees. */
    private static final String EVERYWHERE = "shared";

    private static final String BOOT_ID = "/proc/sys/kernel/random/boot_id";

    // Guarded by this.
    private @Nullable Held held;

    private volatile boolean ended;
    private volatile @Nullable Place place;

    /** A marker, with its lock. */
    record Held(Namespace namespace, Path marker, Closeable lock) {
        /** The marker goes first, since without its lock it would say that its writer has died. Blocks. */
        void remove() throws IOException {
            try (lock) {
                namespace.deleteFile(marker);
            }
        }
    }

    /**
     * A marker, as its name describes it.
     *
     * @param coversTree whether its writer's temporary files may be in subdirectories too
     * @param scope who sees its lock
     */
    record Marker(Path path, String writer, boolean coversTree, String scope) {
        static Optional<Marker> at(Path path) {
            Matcher name = NAME.matcher(path.getFileName().toString());
            return name.matches()
                    ? Optional.of(new Marker(path, name.group(1), name.group(2).equals("tree"), name.group(3)))
                    : Optional.empty();
        }

        /** Takes the lock if the writer has died. Blocks. */
        Optional<Held> claim(Place place) throws IOException {
            Namespace namespace = place.driver().namespace();
            if (writer.equals(TemporaryNames.THIS_WRITER)
                    || !scope.equals(scopeOf(place.location()))
                    || namespace.stat(path).kind() != FileInfo.Kind.FILE) {
                return Optional.empty();
            }
            return namespace.tryLock(path, Replacement.PRIVATE).map(lock -> new Held(namespace, path, lock));
        }
    }

    /** Makes the marker in a directory of this place's mount. */
    void begin(Place where, Path directory, boolean coversTree) {
        place = where;
        where.location().mount().finishChange(NameCall.LOCK, directory, () -> mark(where, directory, coversTree));
    }

    /**
     * The file is first locked under the name of a writer that has no temporary files, and gets its true name only then.
     * Otherwise another process could find it not yet locked, and take this one for dead.
     */
    private synchronized void mark(Place where, Path directory, boolean coversTree) throws IOException {
        if (ended) {
            return;
        }
        Namespace namespace = where.driver().namespace();
        String scope = scopeOf(where.location());
        Path unnamed = directory.resolve(name(TemporaryNames.random(), false, scope));
        // From here on the end removes the file, even if the storage creates it and then refuses the lock.
        held = new Held(namespace, unnamed, () -> {});
        Closeable lock = namespace.tryLock(unnamed, Replacement.PRIVATE).orElse(null);
        if (lock != null) {
            held = new Held(namespace, unnamed, lock);
            Path marker = directory.resolve(name(TemporaryNames.THIS_WRITER, coversTree, scope));
            namespace.rename(unnamed, marker);
            held = new Held(namespace, marker, lock);
        }
    }

    /** Removes the marker, or keeps one from being made. */
    public void end(Caller caller) {
        ended = true;
        Place where = place;
        if (where != null) {
            Location location = where.location();
            caller.moveTo(location.mount().queue(), NameCall.LOCK, location.target());
            location.mount().finishChange(NameCall.LOCK, location.target(), this::unmark);
        }
    }

    private synchronized void unmark() throws IOException {
        if (held != null) {
            held.remove();
        }
    }

    private static String name(String writer, boolean coversTree, String scope) {
        return ".hintio-run-" + writer + "-" + TemporaryNames.random() + (coversTree ? ".tree." : ".file.") + scope;
    }

    /** Where a mount's locks do not reach its server, they are seen only through that mount of that running kernel. */
    private static String scopeOf(Location location) throws IOException {
        if (location.mount().trust().localLocks().isEmpty()) {
            return EVERYWHERE;
        }
        String kernel = new String(SmallFile.read(Path.of(BOOT_ID)), US_ASCII);
        return kernel.replaceAll("\\W", "") + "_"
                + Long.toHexString(location.volume().device());
    }
}
