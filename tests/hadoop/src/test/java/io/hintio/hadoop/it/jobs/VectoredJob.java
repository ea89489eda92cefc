package io.hintio.hadoop.it.jobs;

import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.util.List;
import java.util.Random;
import java.util.function.IntFunction;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FileRange;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/** Reads ranges that are near, far apart and out of order, and prints whether the stream claims vectored reads. */
public final class VectoredJob {
    private VectoredJob() {}

    public static void main(String[] arguments) throws Exception {
        byte[] content = new byte[8 << 20];
        new Random(1).nextBytes(content);
        Files.write(java.nio.file.Path.of(arguments[0]), content);

        try (FSDataInputStream in = FileSystem.getLocal(new Configuration()).open(new Path(arguments[0]))) {
            check(in, ByteBuffer::allocate, content);
            check(in, ByteBuffer::allocateDirect, content);
            System.out.println("vectored\t" + in.hasCapability("in:readvectored"));
        }
    }

    private static void check(FSDataInputStream in, IntFunction<ByteBuffer> allocator, byte[] content)
            throws Exception {
        List<FileRange> ranges = List.of(
                FileRange.createFileRange(content.length - 5000, 5000),
                FileRange.createFileRange(0, 100),
                FileRange.createFileRange(150, 70_000),
                FileRange.createFileRange(3 << 20, 2 << 20));
        in.readVectored(ranges, allocator);
        for (FileRange range : ranges) {
            if (!range.getData().get().equals(ByteBuffer.wrap(content, (int) range.getOffset(), range.getLength()))) {
                throw new AssertionError(range + " has other bytes");
            }
        }
    }
}
