package io.hintio.internal.file;

import io.hintio.core.Mode;
import io.hintio.core.internal.hints.HintTable;
import io.hintio.core.internal.hints.MergedHints;
import io.hintio.core.internal.hints.Toggle;
import io.hintio.spi.DriverFile;
import java.util.Map;
import java.util.Set;

/** Decides whether a write may read a window of the file, patch it and write it back. Nothing else decides that. */
public final class WriteSieving {
    private WriteSieving() {}

    /**
     * Whether the hints and modes ask for sieved writes. They are never the default, because writing a window back
     * would undo the changes of a writer that takes no locks.
     */
    public static boolean isWanted(MergedHints hints, Set<Mode> modes) {
        Toggle toggle = hints.get(HintTable.ROMIO_DS_WRITE);
        return !modes.contains(Mode.READ)
                && (toggle == Toggle.ENABLE || (toggle == Toggle.AUTOMATIC && modes.contains(Mode.UNIQUE_OPEN)));
    }

    /**
     * Whether sieved writes are wanted, and safe now. If {@code romio_ds_write} demands them but the locks do not
     * exclude all hosts, this records the hint as refused.
     */
    public static boolean isAllowed(OpenFile file) {
        if (!isWanted(file.hints(), file.spec().modes())) {
            return false;
        }
        Locking locking = file.locks().locking();
        if (!file.spec().isSoleHandle() && !locking.excludesAllHosts()) {
            // Warn only if the user enabled the hint, and not if it is "automatic".
            if (isDemanded(file.hints())) {
                file.refuse(HintTable.ROMIO_DS_WRITE.name(), locking.obstacle());
            }
            return false;
        }
        return file.canReadBack();
    }

    /** Whether another handle may be sieving, so that this one must lock its writes even if it cannot sieve itself. */
    static boolean expectsSievingPeers(OpenFile file) {
        return isWanted(file.hints(), file.spec().modes())
                && !file.spec().isSoleHandle()
                && (!file.hasDescriptors() || file.descriptors().buffered().kind() == DriverFile.Kind.REGULAR);
    }

    /**
     * Gives {@code romio_ds_write} with the reason for refusing it, if the hint is enabled but a shared file's locks do
     * not exclude all hosts. Otherwise the map is empty.
     */
    public static Map<String, String> refusal(MergedHints hints, Locking locking) {
        return isDemanded(hints) && !locking.excludesAllHosts()
                ? Map.of(HintTable.ROMIO_DS_WRITE.name(), locking.obstacle())
                : Map.of();
    }

    static boolean isDemanded(MergedHints hints) {
        return hints.get(HintTable.ROMIO_DS_WRITE) == Toggle.ENABLE;
    }
}
