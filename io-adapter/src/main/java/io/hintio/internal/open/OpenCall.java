package io.hintio.internal.open;

import io.hintio.core.ErrorClass;
import io.hintio.core.HintIOException;
import io.hintio.core.Info;
import io.hintio.core.Mode;
import io.hintio.internal.mount.FileName;
import io.hintio.internal.names.Replacement;
import java.util.List;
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

    /** In each row, the first mode goes with none of the others. */
    private static final Mode[][] CONFLICTS = {
        {Mode.READ, Mode.CREATE, Mode.EXCLUSIVE, Mode.TRUNCATE, Mode.REPLACE},
        {Mode.READ_WRITE, Mode.SEQUENTIAL},
        {Mode.REPLACE, Mode.APPEND, Mode.DELETE_ON_CLOSE, Mode.NO_FOLLOW}
    };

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

    /** This call with a new file open to its owner alone. */
    public OpenCall privately() {
        return new OpenCall(name, modes, info, OptionalInt.of(Replacement.PRIVATE), groupInfo);
    }

    /** Throws {@code AMODE} if the modes contradict each other. */
    public void checkModes() {
        for (Mode[] row : CONFLICTS) {
            for (int i = has(row[0]) ? 1 : row.length; i < row.length; i++) {
                if (has(row[i])) {
                    throw new HintIOException(
                            ErrorClass.AMODE, "the mode " + row[0] + " cannot be combined with " + row[i]);
                }
            }
        }
        int accessModes = (has(Mode.READ) ? 1 : 0) + (has(Mode.WRITE) ? 1 : 0) + (has(Mode.READ_WRITE) ? 1 : 0);
        if (has(Mode.FRESH) && !has(Mode.REPLACE)) {
            throw new HintIOException(ErrorClass.AMODE, "the mode FRESH needs REPLACE");
        }
        if (accessModes != 1) {
            throw new HintIOException(ErrorClass.AMODE, "the modes " + modes + " need exactly one of " + ACCESS);
        }
    }
}
