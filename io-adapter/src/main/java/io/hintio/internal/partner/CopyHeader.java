package io.hintio.internal.partner;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import io.hintio.core.ErrorClass;
import io.hintio.core.HintIOException;
import java.io.IOException;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Optional;
import java.util.zip.CRC32C;

/**
 * The start of a copy, and the whole of a seal. docs/devices.md lays it out.
 *
 * @param owner the primary's device, as {@code host:directory}; empty in a seal, which is on that device
 * @param name the primary's path under its device
 */
record CopyHeader(CopyState state, Digest digest, int permissions, String owner, String name) {
    private static final byte[] MAGIC = "HINTIOPC".getBytes(US_ASCII);
    private static final int VERSION = 1;
    private static final int STATE_OFFSET = 12;
    private static final int STATE_BYTES = 4;
    private static final int CHECKED_OFFSET = STATE_OFFSET + STATE_BYTES;
    private static final int FIXED_BYTES = 40;
    private static final int MAX_BYTES = 16 << 10;

    /** Where the content starts in a copy. */
    static int length(String owner, String name) {
        return FIXED_BYTES + owner.getBytes(UTF_8).length + name.getBytes(UTF_8).length;
    }

    /** The header of a file, or nothing if there is no such file. Blocks. */
    static Optional<CopyHeader> read(Path file) throws IOException {
        try (FileChannel channel = FileChannel.open(file)) {
            return Optional.of(decode(Disk.read(channel, 0, MAX_BYTES)));
        } catch (NoSuchFileException missing) {
            return Optional.empty();
        } catch (HintIOException unreadable) {
            throw unreadable.withReason(file + " " + unreadable.reason());
        }
    }

    /** Durably moves a file's state on, if the file exists. One write within a sector does it. Blocks. */
    static void mark(Path file, CopyState state) throws IOException {
        try (FileChannel channel = FileChannel.open(file, READ, WRITE, NOFOLLOW_LINKS)) {
            ByteBuffer word = Disk.read(channel, STATE_OFFSET, STATE_BYTES);
            if (CopyState.of(take(word, word.remaining())).compareTo(state) < 0) {
                Disk.write(channel, STATE_OFFSET, ByteBuffer.wrap(state.bytes()));
            }
            // Also if it was marked already: whoever did that may have been killed before its own sync.
            channel.force(false);
        } catch (NoSuchFileException nothingToMark) {
            return;
        }
    }

    static CopyHeader decode(ByteBuffer source) {
        ByteBuffer in = source.slice();
        try {
            if (!Arrays.equals(take(in, MAGIC.length), MAGIC)) {
                throw unreadable("has a damaged header");
            }
            int version = in.getInt();
            if (version != VERSION) {
                throw unreadable("has format version " + version + ", and this hintio reads only version " + VERSION);
            }
            CopyHeader header = new CopyHeader(
                    CopyState.of(take(in, STATE_BYTES)),
                    new Digest(in.getLong(), in.getInt()),
                    in.getInt(),
                    text(in),
                    text(in));
            if (checksum(in) != in.getInt()) {
                throw unreadable("has a damaged header");
            }
            return header;
        } catch (BufferUnderflowException cutShort) {
            throw unreadable("has a damaged header");
        }
    }

    ByteBuffer encode() {
        ByteBuffer out = ByteBuffer.allocate(length(owner, name))
                .put(MAGIC)
                .putInt(VERSION)
                .put(state.bytes())
                .putLong(digest.length())
                .putInt(digest.checksum())
                .putInt(permissions);
        for (String text : new String[] {owner, name}) {
            byte[] bytes = text.getBytes(UTF_8);
            out.putShort((short) bytes.length).put(bytes);
        }
        return out.putInt(checksum(out)).flip();
    }

    CopyHeader with(CopyState newState, String newOwner) {
        return new CopyHeader(newState, digest, permissions, newOwner, name);
    }

    /** Covers what lies between the state, which changes in place, and the position. */
    private static int checksum(ByteBuffer header) {
        CRC32C crc = new CRC32C();
        crc.update(header.slice(CHECKED_OFFSET, header.position() - CHECKED_OFFSET));
        return (int) crc.getValue();
    }

    private static String text(ByteBuffer in) {
        return new String(take(in, Short.toUnsignedInt(in.getShort())), UTF_8);
    }

    private static byte[] take(ByteBuffer in, int count) {
        byte[] bytes = new byte[count];
        in.get(bytes);
        return bytes;
    }

    private static HintIOException unreadable(String reason) {
        return new HintIOException(ErrorClass.IO, reason);
    }
}
