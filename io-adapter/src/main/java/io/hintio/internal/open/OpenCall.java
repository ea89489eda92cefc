package io.hintio.internal.open;

import io.hintio.core.ErrorClass;
import io.hintio.core.HintIOException;
import io.hintio.core.Info;
import io.hintio.core.Mode;
import io.hintio.group.Group;
import io.hintio.internal.mount.Cancellation;
import io.hintio.internal.mount.FileName;
import io.hintio.internal.runtime.Loop;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.Set;

/**
 * What a caller asked to open.
 *
 * @param permissions the mode bits of a new file unless {@code file_perm} is set; empty for that hint's default
 * @param loop the loop that the file will belong to
 * @param group the ranks that open the file. The group's hints are merged with the caller's.
 */
public record OpenCall(
        FileName name,
        Set<Mode> modes,
        Info info,
        OptionalInt permissions,
        Loop loop,
        Group group,
        Cancellation cancellation) {
    private static final List<Mode> ACCESS = List.of(Mode.READ, Mode.WRITE, Mode.READ_WRITE);
    private static final Map<Mode, List<Mode>> CONFLICTS = new EnumMap<>(Map.of(
            Mode.READ, List.of(Mode.CREATE, Mode.EXCLUSIVE, Mode.TRUNCATE, Mode.REPLACE),
            Mode.READ_WRITE, List.of(Mode.SEQUENTIAL),
            Mode.REPLACE, List.of(Mode.APPEND, Mode.DELETE_ON_CLOSE, Mode.NO_FOLLOW)));

    public OpenCall(FileName name, Set<Mode> modes, Info info, Loop loop, Group group, Cancellation cancellation) {
        this(name, modes, info, OptionalInt.empty(), loop, group, cancellation);
    }

    public boolean has(Mode mode) {
        return modes.contains(mode);
    }

    /** This call for a name that a layer above has resolved. */
    public OpenCall about(FileName resolved) {
        return new OpenCall(resolved, modes, info, permissions, loop, group, cancellation);
    }

    /** This call as part of work that must run to its end, whether or not the caller still waits. */
    public OpenCall uncancellable() {
        return cancelledBy(new Cancellation());
    }

    OpenCall cancelledBy(Cancellation other) {
        return new OpenCall(name, modes, info, permissions, loop, group, other);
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
