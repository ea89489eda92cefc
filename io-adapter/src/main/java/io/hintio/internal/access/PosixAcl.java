package io.hintio.internal.access;

import io.hintio.core.ErrorClass;
import io.hintio.core.HintIOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A POSIX ACL, in the order that Linux stores. A file without one has the three entries that its mode stands for. */
record PosixAcl(List<Entry> entries) {
    static final String ACCESS = "system.posix_acl_access";
    static final String DEFAULT = "system.posix_acl_default";

    private static final int VERSION = 2;
    private static final int ENTRY_BYTES = 8;
    private static final int NO_ID = -1;
    private static final int ALL_RIGHTS = 7;

    private static final int OWNER = 0x01;
    private static final int NAMED_USER = 0x02;
    private static final int OWNING_GROUP = 0x04;
    private static final int NAMED_GROUP = 0x08;
    private static final int MASK = 0x10;
    private static final int OTHERS = 0x20;

    record Entry(int tag, int rights, int id) {}

    /** The stored ACL as {@code chmod} to this mode would leave it, or the mode alone if none is stored. */
    static PosixAcl of(int mode, @Nullable ByteBuffer stored) {
        List<Entry> entries = new ArrayList<>();
        if (stored == null) {
            IntStream.of(OWNER, OWNING_GROUP, OTHERS).forEach(tag -> entries.add(new Entry(tag, 0, NO_ID)));
        } else {
            ByteBuffer in = stored.slice().order(ByteOrder.LITTLE_ENDIAN);
            if (in.remaining() % ENTRY_BYTES != Integer.BYTES || in.getInt() != VERSION) {
                throw new HintIOException(ErrorClass.ARG, "the attribute " + ACCESS + " holds no valid ACL");
            }
            while (in.hasRemaining()) {
                entries.add(new Entry(in.getShort(), in.getShort(), in.getInt()));
            }
        }
        PosixAcl acl = new PosixAcl(entries);
        return acl.with(OWNER, mode >> 6 & ALL_RIGHTS)
                .with(acl.tagOfGroupBits(), mode >> 3 & ALL_RIGHTS)
                .with(OTHERS, mode & ALL_RIGHTS);
    }

    /** Whether it says more than a mode can. */
    boolean isExtended() {
        return entries.size() > 3;
    }

    /** The mode of a file that has this ACL. */
    int mode() {
        return shared(OWNER) << 6 | shared(tagOfGroupBits()) << 3 | shared(OTHERS);
    }

    /**
     * The widest mode that admits nobody new if the ACL is dropped. A named user then counts as a member of the owning
     * group or as one of the others, and a named group's members count as others.
     */
    int modeWithoutAcl() {
        int group = effective(OWNING_GROUP) & effective(NAMED_USER);
        int others = shared(OTHERS) & effective(NAMED_USER) & effective(NAMED_GROUP);
        return shared(OWNER) << 6 | group << 3 | others;
    }

    /**
     * The widest ACL that admits nobody new if the file has another group. The new group's members were others or in a
     * named group, and the old group's members become others.
     */
    PosixAcl underAnotherGroup() {
        return with(OWNING_GROUP, shared(OWNING_GROUP) & shared(OTHERS) & shared(NAMED_GROUP))
                .with(OTHERS, shared(OTHERS) & effective(OWNING_GROUP));
    }

    /** The three bits of the rights that everybody has. */
    int rightsOfEverybody() {
        int mode = modeWithoutAcl();
        return mode >> 3 & mode & ALL_RIGHTS;
    }

    ByteBuffer encode() {
        ByteBuffer out = ByteBuffer.allocate(Integer.BYTES + entries.size() * ENTRY_BYTES)
                .order(ByteOrder.LITTLE_ENDIAN)
                .putInt(VERSION);
        for (Entry entry : entries) {
            out.putShort((short) entry.tag).putShort((short) entry.rights).putInt(entry.id);
        }
        return out.flip();
    }

    private int tagOfGroupBits() {
        return has(MASK) ? MASK : OWNING_GROUP;
    }

    private boolean has(int tag) {
        return entries.stream().anyMatch(entry -> entry.tag == tag);
    }

    /** The rights that all entries with this tag give. With no such entry, nothing is withheld. */
    private int shared(int tag) {
        return entries.stream()
                .filter(entry -> entry.tag == tag)
                .mapToInt(Entry::rights)
                .reduce(ALL_RIGHTS, (one, other) -> one & other);
    }

    private int effective(int tag) {
        return has(tag) ? shared(tag) & shared(MASK) : ALL_RIGHTS;
    }

    private PosixAcl with(int tag, int rights) {
        return new PosixAcl(entries.stream()
                .map(entry -> entry.tag == tag ? new Entry(tag, rights, entry.id) : entry)
                .toList());
    }
}
