package io.hintio.spi;

import io.hintio.core.Info;
import io.hintio.core.spi.Component;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;

/** The rules for one kind of storage. Its name is also the {@code name:} prefix that forces it. */
public interface FileSystemType extends Component {
    /** Whether it serves this volume when no prefix names a file system. */
    boolean recognises(Volume volume);

    /**
     * The name of the driver that serves this file system, if the kernel does not mount it; otherwise empty. That
     * driver gets every call for a name with this file system's prefix, and hintio never passes such a path to the
     * kernel. The driver is not asked about mounted files.
     */
    default Optional<String> onlyDriver() {
        return Optional.empty();
    }

    /** Hints that apply unless a stronger source sets them. */
    default Info defaultHints() {
        return Info.empty();
    }

    /** What direct transfers align their offset and length to: a power of two. */
    default int alignmentBytes(Volume volume) {
        return 4096;
    }

    /** How many bytes could be moved in the time that one more call costs. Sieving reads over smaller gaps. */
    default long callCostBytes(Volume volume) {
        return 1 << 20;
    }

    /** Whether clients see each other's bytes only if every read and write holds a lock, as on NFS. */
    default boolean locksEveryAccess() {
        return false;
    }

    /** How it places the bytes of a mounted file, if that can be chosen. */
    default Optional<Layouts> layouts() {
        return Optional.empty();
    }

    /**
     * Whether the {@link #onlyDriver} sets stripe layouts itself, in place of {@link #layouts}. If so, that driver
     * gives each file that it creates the layout that {@link OpenRequest#hints} ask for, and reports a file's layout
     * through {@link DriverFile#layout} and {@link Namespace#layout}.
     */
    default boolean driverSetsLayouts() {
        return false;
    }

    /** Sets and reads stripe layouts. Called on the blocking pool. */
    interface Layouts {
        /**
         * Creates an empty file with the layout that the hints ask for.
         *
         * @param striping the values of {@code striping_unit}, {@code striping_factor} and {@code start_iodevice} that
         *     were set; never empty
         * @return false if it did not create the file, as when that already exists; the driver then opens it as usual
         */
        boolean create(Path path, int permissions, Info striping) throws IOException;

        /**
         * The striping hints for a new file that several hosts will write, where the user has given none. It is empty if
         * the directory sets a layout of its own, or if the usual layout is wide enough.
         */
        default Info suggest(Path path, int hosts) throws IOException {
            return Info.empty();
        }

        /** The layout that the file really has, under the names of the same hints. Aggregators align to its unit. */
        Info read(Path path) throws IOException;
    }
}
