package io.hintio.bridge.internal.cephfs;

import io.hintio.core.FileInfo;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.time.Instant;

/** A {@code struct ceph_statx}, for the library to fill or to read. */
final class Statx {
    // What to ask for. Each attribute that the client does not hold a capability for costs a call to the server.

    /** Asks for nothing extra: the kind and the identity never change, so every answer has them. */
    static final int KIND = 0;

    static final int MODE = 0x1;
    static final int SIZE = 0x200;

    /** Mode, links, owner, group, both times, number and size. */
    static final int ALL = MODE | 0x2 | 0x4 | 0x8 | 0x20 | 0x40 | 0x100 | SIZE;

    // What to set.

    static final int SET_MODE = 1;
    static final int SET_OWNER = 2;
    static final int SET_GROUP = 4;
    static final int SET_TIMES = 8 | 16;

    private static final int LINKS_OFFSET = 8;
    private static final int OWNER_OFFSET = 12;
    private static final int GROUP_OFFSET = 16;
    private static final int MODE_OFFSET = 20;
    private static final int NUMBER_OFFSET = 24;
    private static final int SIZE_OFFSET = 32;
    private static final int SNAPSHOT_OFFSET = 48;
    private static final int ACCESSED_OFFSET = 64;
    private static final int MODIFIED_OFFSET = 96;
    private static final int BYTES = 136;

    /** CephFS keeps the seconds in 32 bits without a sign. */
    private static final long LAST_SECOND = 0xFFFF_FFFFL;

    final byte[] bytes = new byte[BYTES];
    private final ByteBuffer fields = ByteBuffer.wrap(bytes).order(ByteOrder.nativeOrder());

    FileInfo.Kind kind() {
        return switch (fields.getShort(MODE_OFFSET) & 0xF000) {
            case 0x8000 -> FileInfo.Kind.FILE;
            case 0x4000 -> FileInfo.Kind.DIRECTORY;
            case 0xA000 -> FileInfo.Kind.LINK;
            default -> FileInfo.Kind.OTHER;
        };
    }

    int permissions() {
        return fields.getShort(MODE_OFFSET) & 07777;
    }

    long size() {
        return fields.getLong(SIZE_OFFSET);
    }

    long number() {
        return fields.getLong(NUMBER_OFFSET);
    }

    /** The snapshot's id, which the library puts in the field for the device. */
    long snapshot() {
        return fields.getLong(SNAPSHOT_OFFSET);
    }

    /**
     * The device number is made negative, which the kernel's never are, so that no mounted file has the same identity.
     */
    FileInfo.Identity identity() {
        return new FileInfo.Identity(snapshot() | Long.MIN_VALUE, number());
    }

    /** May block, to look up the owner's name. */
    FileInfo toInfo(Path path, Accounts accounts) {
        return new FileInfo(
                path,
                kind(),
                size(),
                timeAt(MODIFIED_OFFSET),
                timeAt(ACCESSED_OFFSET),
                permissions(),
                accounts.users.nameOf(fields.getInt(OWNER_OFFSET)),
                accounts.groups.nameOf(fields.getInt(GROUP_OFFSET)),
                identity(),
                fields.getInt(LINKS_OFFSET));
    }

    Statx withMode(int permissions) {
        fields.putShort(MODE_OFFSET, (short) permissions);
        return this;
    }

    Statx withOwner(int owner) {
        fields.putInt(OWNER_OFFSET, owner);
        return this;
    }

    Statx withGroup(int group) {
        fields.putInt(GROUP_OFFSET, group);
        return this;
    }

    Statx withTimes(Instant modified, Instant accessed) {
        putTime(MODIFIED_OFFSET, modified);
        putTime(ACCESSED_OFFSET, accessed);
        return this;
    }

    private Instant timeAt(int offset) {
        return Instant.ofEpochSecond(fields.getLong(offset), fields.getLong(offset + Long.BYTES));
    }

    /** A time that does not fit becomes the nearest that does, as it would under the kernel's client. */
    private void putTime(int offset, Instant time) {
        long second = Math.max(0, Math.min(time.getEpochSecond(), LAST_SECOND));
        fields.putLong(offset, second)
                .putLong(offset + Long.BYTES, second == time.getEpochSecond() ? time.getNano() : 0);
    }
}
