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

    /** Whether the hints and modes ask for it. It would undo a writer that takes no locks, so it is never the default. */
    public static boolean isWanted(MergedHints hints, Set<Mode> modes) {
        Toggle toggle = hints.get(HintTable.ROMIO_DS_WRITE);
        return !modes.contains(Mode.READ)
                && (toggle == Toggle.ENABLE || (toggle == Toggle.AUTOMATIC && modes.contains(Mode.UNIQUE_OPEN)));
    }

    /** Whether it is wanted and safe now. If the locks are in the way, the file's report says so. */
    public static boolean isAllowed(OpenFile file) {
        if (!isWanted(file.hints(), file.spec().modes())) {
            return false;
        }
        Locking locking = file.locks().locking();
        if (!file.spec().isSoleHandle() && !locking.excludesAllHosts()) {
            // Under automatic nobody asked for it, so there is nothing to warn of.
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

    /** The hint that these locks keep from being applied to a shared file, with the reason; otherwise empty. */
    public static Map<String, String> refusal(MergedHints hints, Locking locking) {
        return isDemanded(hints) && !locking.excludesAllHosts()
                ? Map.of(HintTable.ROMIO_DS_WRITE.name(), locking.obstacle())
                : Map.of();
    }

    static boolean isDemanded(MergedHints hints) {
        return hints.get(HintTable.ROMIO_DS_WRITE) == Toggle.ENABLE;
    }
}
