package io.hintio.provider.internal;

import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.PosixFilePermission;
import java.util.EnumSet;
import java.util.Set;

/** Converts between mode bits and the JDK's sets of permissions. */
final class PermissionBits {
    static final int NOT_GIVEN = -1;

    private PermissionBits() {}

    static int of(Set<?> permissions) {
        int bits = 0;
        for (Object permission : permissions) {
            bits |= bit((PosixFilePermission) permission);
        }
        return bits;
    }

    static Set<PosixFilePermission> toSet(int bits) {
        Set<PosixFilePermission> permissions = EnumSet.allOf(PosixFilePermission.class);
        permissions.removeIf(permission -> (bits & bit(permission)) == 0);
        return permissions;
    }

    /** Finds the permissions among the attributes that were given for a new file. It refuses any other attribute. */
    static int atCreation(FileAttribute<?>... attributes) {
        int bits = NOT_GIVEN;
        for (FileAttribute<?> attribute : attributes) {
            if (!Set.of("posix:permissions", "unix:permissions").contains(attribute.name())) {
                throw new UnsupportedOperationException("'" + attribute.name() + "' cannot be set at creation");
            }
            bits = of((Set<?>) attribute.value());
        }
        return bits;
    }

    @SuppressWarnings("EnumOrdinal") // The constants are in the order of the bits, from the highest.
    private static int bit(PosixFilePermission permission) {
        return 0400 >> permission.ordinal();
    }
}
