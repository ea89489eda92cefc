package io.hintio.hadoop.internal.commit;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.CRC32;
import java.util.zip.CheckedInputStream;
import java.util.zip.CheckedOutputStream;

/** What a task tells the driver. It travels as bytes, which every serializer of Spark's can carry. */
final class Manifest {
    private static final int FORMAT = 0x68_69_6d_01;

    /** What an entry stands for. */
    enum Kind {
        FILE,
        EMPTY_DIRECTORY,
        /** A directory that a dynamic overwrite replaces. */
        PARTITION
    }

    /**
     * One name of the output.
     *
     * @param staged where a file is, relative to the job's directory
     * @param target relative to the table, or absolute for a partition that lies elsewhere
     */
    record Entry(Kind kind, String staged, String target) {}

    private Manifest() {}

    static byte[] encode(List<Entry> entries) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        CRC32 checksum = new CRC32();
        DataOutputStream out = new DataOutputStream(new CheckedOutputStream(bytes, checksum));
        out.writeInt(FORMAT);
        out.writeInt(entries.size());
        for (Entry entry : entries) {
            out.writeUTF(entry.kind().name());
            out.writeUTF(entry.staged());
            out.writeUTF(entry.target());
        }
        out.writeLong(checksum.getValue());
        return bytes.toByteArray();
    }

    static List<Entry> decode(byte[] bytes) throws IOException {
        CRC32 checksum = new CRC32();
        DataInputStream in = new DataInputStream(new CheckedInputStream(new ByteArrayInputStream(bytes), checksum));
        List<Entry> entries = new ArrayList<>();
        try {
            boolean known = in.readInt() == FORMAT;
            for (int left = known ? in.readInt() : 0; left > 0; left--) {
                entries.add(new Entry(Kind.valueOf(in.readUTF()), in.readUTF(), in.readUTF()));
            }
            long computed = checksum.getValue();
            if (known && in.readLong() == computed) {
                return entries;
            }
        } catch (IOException | IllegalArgumentException failure) {
            throw new IOException("a task's list of files is damaged", failure);
        }
        throw new IOException("a task's list of files is damaged, or comes from another release of hintio");
    }
}
