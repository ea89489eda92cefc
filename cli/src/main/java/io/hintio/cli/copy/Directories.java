package io.hintio.cli.copy;

import io.hintio.core.FileAttributes;
import io.hintio.core.FileInfo;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** Makes the target's directories ready to be filled, and afterwards gives them their sources' access and times. */
final class Directories {
    /** A new directory stays private until it is full, so that nobody else can look in, or put anything in the way. */
    static final int OWNER_ONLY = 0700;

    private static final int NOT_OWNER = 0077;
    private static final List<String> ACLS = List.of("system.posix_acl_access", "system.nfs4_acl");

    private Directories() {}

    /**
     * Lets this user write to a directory that is there already. It also shuts out at once those whom the source shuts
     * out, who could otherwise read the files as they arrive.
     */
    static void reopen(Name source, Name target, FileAttributes present) {
        int old = present.info().permissions();
        int admitted = (old & NOT_OWNER) == 0 ? 0 : safeBits(source.attributes(), present);
        int interim = (old & (admitted | ~NOT_OWNER)) | OWNER_ONLY;
        if (interim != old) {
            // Another user's directory cannot be changed, but may be writable anyway.
            Errors.attempt(() -> target.setPermissions(interim));
        }
    }

    /** The mode bits that admit nobody new. Under an ACL the group's bits are only a mask, and say too little. */
    private static int safeBits(FileAttributes wanted, FileAttributes present) {
        int bits = wanted.info().permissions();
        boolean sameGroup = wanted.info().group().equals(present.info().group());
        if (!hasAcl(wanted) && !hasAcl(present)) {
            return sameGroup ? bits : (bits & bits >> 3 & 7) * 011;
        }
        boolean sameAcl = ACLS.stream()
                .allMatch(name -> !wanted.unreadable().contains(name)
                        && !present.unreadable().contains(name)
                        && Objects.equals(
                                wanted.extended().get(name), present.extended().get(name)));
        return sameGroup && sameAcl ? bits : 0;
    }

    private static boolean hasAcl(FileAttributes directory) {
        return ACLS.stream()
                .anyMatch(name -> directory.extended().containsKey(name)
                        || directory.unreadable().contains(name));
    }

    /**
     * This comes last, since each new entry changes the time and would inherit a default ACL, and the mode may forbid
     * new entries. Gives what could not be kept.
     */
    static List<String> finish(Name source, FileInfo before, Name target) {
        List<String> lost = new ArrayList<>();
        try {
            lost.addAll(Times.keep(before, target, List.of()));
        } finally {
            lost.addAll(target.setAccess(source.attributes()));
        }
        return lost;
    }
}
