package io.hintio.internal.open;

import io.hintio.core.ErrorClass;
import io.hintio.core.HintIOException;
import io.hintio.core.Info;
import io.hintio.core.Mode;
import io.hintio.internal.mount.FileName;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.Set;

/**
 * What a caller asked to open.
 *
 * @param permissions the mode bits of a new file unless {@code file_perm} is set; empty for that hint's default
 * @param groupInfo the hints of the caller's group, which are merged with its own
 */
public record OpenCall(FileName name, Set<Mode> modes, Info info, OptionalInt permissions, Info groupInfo) {
    private static final List<Mode> ACCESS = List.of(Mode.READ, Mode.WRITE, Mode.READ_WRITE);
    private static final Map<Mode, List<Mode>> CONFLICTS = new EnumMap<>(Map.of(
            Mode.READ, List.of(Mode.CREATE, Mode.EXCLUSIVE, Mode.TRUNCATE, Mode.REPLACE),
            Mode.READ_WRITE, List.of(Mode.SEQUENTIAL),
            Mode.REPLACE, List.of(Mode.APPEND, Mode.DELETE_ON_CLOSE, Mode.NO_FOLLOW)));

    public OpenCall(FileName name, Set<Mode> modes, Info info) {
        this(name, modes, info, OptionalInt.empty(), Info.empty());
    }

    public boolean has(Mode mode) {
        return modes.contains(mode);
    }

    /** This call for a name that a layer above has resolved. */
    public OpenCall about(FileName resolved) {
        return new OpenCall(resolved, modes, info, permissions, groupInfo);
    }

    /** Throws {@code AMODE} if the modes contradict each other. */
    public void checkModes() {
        int accessModes = 0;
        for (Mode mode : modes) {
            accessModes += ACCESS.contains(mode) ? 1 : 0;
            for (Mode other : CONFLICTS.getOrDefault(mode, List.of())) {
                if (has(other)) {
                    throw new HintIOException(
                            ErrorClass.AMODE, "the mode " + mode + " cannot be combined with " + other);
                }
            }
        }
        if (has(Mode.FRESH) && !has(Mode.REPLACE)) {
            throw new HintIOException(ErrorClass.AMODE, "the mode FRESH needs REPLACE");
        }
        if (accessModes != 1) {
            throw new HintIOException(ErrorClass.AMODE, "the modes " + modes + " need exactly one of " + ACCESS);
        }
    }
}
