package io.hintio.hadoop;

import io.hintio.core.Mode;
import io.hintio.core.Modes;
import java.util.EnumSet;
import java.util.Map;
import java.util.Set;
import org.apache.hadoop.fs.CreateFlag;
import org.apache.hadoop.fs.permission.FsPermission;
import org.jspecify.annotations.Nullable;

/**
 * What one of Hadoop's many create and append calls asks for.
 *
 * @param permission before Hadoop's umask; null for the default
 * @param hints those given for this file alone
 */
record Creation(
        @Nullable FsPermission permission, Set<CreateFlag> flags, boolean makesParents, Map<String, String> hints) {
    static final Creation APPEND = new Creation(null, Set.of(CreateFlag.APPEND), false, Map.of());

    static Creation of(@Nullable FsPermission permission, boolean overwrite, boolean makesParents) {
        Set<CreateFlag> flags = overwrite ? Set.of(CreateFlag.CREATE, CreateFlag.OVERWRITE) : Set.of(CreateFlag.CREATE);
        return new Creation(permission, flags, makesParents, Map.of());
    }

    /** The same file under a new name, in a directory that exists. */
    Creation inPlace() {
        Set<CreateFlag> kept = EnumSet.of(CreateFlag.CREATE);
        flags.stream().filter(CreateFlag.SYNC_BLOCK::equals).forEach(kept::add);
        return new Creation(permission, kept, false, hints);
    }

    boolean overwrites() {
        return flags.contains(CreateFlag.OVERWRITE);
    }

    /** Whether a file that exists is appended to. */
    boolean appends() {
        return flags.contains(CreateFlag.APPEND) && !overwrites();
    }

    /** The modes in which to open the file when the call creates or overwrites it. */
    Modes creatingModes() {
        Modes access = appends() ? Mode.WRITE.and(Mode.APPEND) : Mode.WRITE;
        return access.and(Mode.CREATE, overwrites() ? Mode.TRUNCATE : Mode.EXCLUSIVE);
    }
}
