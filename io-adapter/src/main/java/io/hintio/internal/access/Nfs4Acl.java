package io.hintio.internal.access;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.US_ASCII;

import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/** The ACL of NFS 4, in the encoding of RFC 7530. Linux shows one for every file, even if it only repeats the mode. */
final class Nfs4Acl {
    static final String NAME = "system.nfs4_acl";

    private static final int ALLOW = 0;
    private static final int DENY = 1;
    private static final int ONLY_FOR_NEW_ENTRIES = 0x8;
    private static final int FOR_NEW_ENTRIES = 0x1 | 0x2 | ONLY_FOR_NEW_ENTRIES;

    private static final int READ_DATA = 0x1;
    private static final int WRITE_DATA = 0x2;
    private static final int EXECUTE = 0x20;

    /** Reading, writing, appending, executing, the attributes and the ACL. */
    private static final int OWNERS_RIGHTS = 0x1601A7;

    private static final String OWNER = "OWNER@";
    private static final String GROUP = "GROUP@";
    private static final String EVERYONE = "EVERYONE@";

    private record Entry(int type, int flags, int mask, String who) {}

    private Nfs4Acl() {}

    /** Whether the mode says all: the ACL {@link #admitsAs admits as it does}, and passes nothing on to new entries. */
    static boolean onlyRepeats(int mode, ByteBuffer acl) {
        return admitsAs(mode, acl) && entriesOf(acl).stream().noneMatch(entry -> (entry.flags & FOR_NEW_ENTRIES) != 0);
    }

    /** Whether, for the file itself, the ACL names nobody and gives the group and the others what the mode shows. */
    static boolean admitsAs(int mode, ByteBuffer acl) {
        List<Entry> entries;
        try {
            entries = entriesOf(acl).stream()
                    .filter(entry -> (entry.flags & ONLY_FOR_NEW_ENTRIES) == 0)
                    .toList();
        } catch (BufferUnderflowException malformed) {
            return false;
        }
        return entries.stream()
                        .allMatch(entry -> List.of(OWNER, GROUP, EVERYONE).contains(entry.who))
                && (entries.isEmpty() || (rightsOf(GROUP, entries) << 3 | rightsOf(EVERYONE, entries)) == (mode & 077));
    }

    private static List<Entry> entriesOf(ByteBuffer acl) {
        List<Entry> entries = new ArrayList<>();
        ByteBuffer in = acl.slice();
        for (int left = in.getInt(); left > 0; left--) {
            entries.add(new Entry(in.getInt(), in.getInt(), in.getInt(), text(in)));
        }
        return entries;
    }

    /** An ACL that admits the owner alone. Such an ACL cannot be removed, only replaced. */
    static byte[] ofOwnerAlone() {
        byte[] who = OWNER.getBytes(US_ASCII);
        return ByteBuffer.allocate(5 * Integer.BYTES + padded(who.length))
                .putInt(1)
                .putInt(ALLOW)
                .putInt(0)
                .putInt(OWNERS_RIGHTS)
                .putInt(who.length)
                .put(who)
                .array();
    }

    /** The rights as three mode bits. For each right, the first entry that mentions it decides. */
    private static int rightsOf(String who, List<Entry> entries) {
        int allowed = 0;
        int denied = 0;
        for (Entry entry : entries) {
            if (entry.who.equals(who) || entry.who.equals(EVERYONE)) {
                allowed |= entry.type == ALLOW ? entry.mask & ~denied : 0;
                denied |= entry.type == DENY ? entry.mask : 0;
            }
        }
        return ((allowed & READ_DATA) == 0 ? 0 : 4)
                | ((allowed & WRITE_DATA) == 0 ? 0 : 2)
                | ((allowed & EXECUTE) == 0 ? 0 : 1);
    }

    private static String text(ByteBuffer in) {
        int length = in.getInt();
        if (length < 0 || length > in.remaining()) {
            throw new BufferUnderflowException();
        }
        byte[] bytes = new byte[padded(length)];
        in.get(bytes);
        return new String(bytes, 0, length, ISO_8859_1);
    }

    private static int padded(int length) {
        return (length + 3) & ~3;
    }
}
