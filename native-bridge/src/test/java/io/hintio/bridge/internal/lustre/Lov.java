package io.hintio.bridge.internal.lustre;

import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static java.nio.charset.StandardCharsets.US_ASCII;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** A layout as Lustre's server holds it, with the bytes that {@code lustre_user.h} gives it. */
record Lov(boolean composite, List<Part> parts) {
    static final long EOF = -1;
    static final int ALL = 0xFFFF;
    static final int RAID0 = 0x1;
    static final int ON_MDT = 0x100;
    static final int OVERSTRIPED = 0x200;
    static final int STALE = 0x1;
    static final int INSTANTIATED = 0x10;
    static final int EXTENSION = 0x40;

    /** One component. Only one with the flag {@code INSTANTIATED} has objects. */
    record Part(long start, long end, int flags, int pattern, int size, int count, int first, String pool) {
        static Part of(long start, long end, int size, int count) {
            return new Part(start, end, 0, RAID0, size, count, ALL, "");
        }

        Part flagged(int more) {
            return new Part(start, end, flags | more, pattern, size, count, first, pool);
        }

        Part with(int otherPattern, String otherPool) {
            return new Part(start, end, flags, otherPattern, size, count, first, otherPool);
        }

        byte[] encode() {
            int header = pool.isEmpty() ? 32 : 48;
            int objects = (flags & INSTANTIATED) == 0 ? 0 : count;
            ByteBuffer bytes = ByteBuffer.allocate(header + 24 * objects).order(LITTLE_ENDIAN);
            bytes.putInt(0, pool.isEmpty() ? 0x0BD10BD0 : 0x0BD30BD0).putInt(4, pattern);
            // The client hides the first target in every answer, so that a copy of the attribute does not pin it.
            bytes.putInt(24, size).putShort(28, (short) count).putShort(30, (short) ALL);
            bytes.put(32, pool.getBytes(US_ASCII));
            for (int i = 0; i < objects; i++) {
                bytes.putInt(header + 24 * i + 20, (first + i) % StandIn.TARGETS);
            }
            return bytes.array();
        }

        static Part decode(ByteBuffer bytes, int at, long start, long end, int flags) {
            byte[] pool = new byte[bytes.getInt(at) == 0x0BD30BD0 ? 16 : 0];
            bytes.get(at + 32, pool);
            return new Part(
                    start,
                    end,
                    flags,
                    bytes.getInt(at + 4),
                    bytes.getInt(at + 24),
                    bytes.getChar(at + 28),
                    bytes.getChar(at + 30),
                    new String(pool, US_ASCII).trim());
        }
    }

    static Lov plain(Part part) {
        return new Lov(false, List.of(part));
    }

    static Lov plain(int size, int count) {
        return plain(Part.of(0, EOF, size, count));
    }

    static Lov of(Part... parts) {
        return new Lov(true, List.of(parts));
    }

    byte[] encode() {
        if (!composite) {
            return parts.get(0).encode();
        }
        ByteBuffer bytes = ByteBuffer.allocate(1 << 16).order(LITTLE_ENDIAN);
        int next = 32 + 48 * parts.size();
        for (int i = 0; i < parts.size(); i++) {
            Part part = parts.get(i);
            byte[] plain = part.encode();
            int entry = 32 + 48 * i;
            bytes.putInt(entry, i + 1).putInt(entry + 4, part.flags);
            bytes.putLong(entry + 8, part.start).putLong(entry + 16, part.end);
            bytes.putInt(entry + 24, next).putInt(entry + 28, plain.length).put(next, plain);
            next += plain.length;
        }
        bytes.putInt(0, 0x0BD60BD0).putInt(4, next).putShort(14, (short) parts.size());
        return Arrays.copyOf(bytes.array(), next);
    }

    static Lov decode(ByteBuffer bytes) {
        if (bytes.order(LITTLE_ENDIAN).getInt(0) != 0x0BD60BD0) {
            return plain(Part.decode(bytes, 0, 0, EOF, 0));
        }
        List<Part> parts = new ArrayList<>();
        for (int entry = 32; parts.size() < bytes.getShort(14); entry += 48) {
            parts.add(Part.decode(
                    bytes,
                    bytes.getInt(entry + 24),
                    bytes.getLong(entry + 8),
                    bytes.getLong(entry + 16),
                    bytes.getInt(entry + 4)));
        }
        return new Lov(true, parts);
    }
}
