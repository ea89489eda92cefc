package io.hintio.bridge.internal.libc;

import java.nio.ByteBuffer;

/** The parts of {@code struct stat} that the drivers use. */
public record Stat(long device, int mode, int links, long size) {
    private static final int SIZE_OFFSET = 48;
    private static final int TYPE_MASK = 0xF000;
    private static final int REGULAR = 0x8000;
    private static final int DIRECTORY = 0x4000;

    public static Stat of(int descriptor) {
        Scratch scratch = Scratch.get();
        Linux.check(Libc.syscall(Linux.SYS_FSTAT, descriptor, scratch.address()));
        ByteBuffer stat = scratch.bytes();
        return new Stat(
                stat.getLong(0),
                stat.getInt(Linux.STAT_MODE_OFFSET),
                stat.getInt(Linux.STAT_LINKS_OFFSET),
                stat.getLong(SIZE_OFFSET));
    }

    public boolean isRegular() {
        return (mode & TYPE_MASK) == REGULAR;
    }

    public boolean isDirectory() {
        return (mode & TYPE_MASK) == DIRECTORY;
    }
}
