package io.hintio.hadoop;

import io.hintio.core.Mode;
import io.hintio.core.Modes;
import java.io.File;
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

    /** With both APPEND and CREATE, a file that exists is appended to. */
    boolean appendsTo(File file) {
        return flags.contains(CreateFlag.APPEND)
                && !flags.contains(CreateFlag.OVERWRITE)
                && (!flags.contains(CreateFlag.CREATE) || file.exists());
    }

    Modes creatingModes() {
        return Mode.WRITE.and(Mode.CREATE, flags.contains(CreateFlag.OVERWRITE) ? Mode.TRUNCATE : Mode.EXCLUSIVE);
    }
}
