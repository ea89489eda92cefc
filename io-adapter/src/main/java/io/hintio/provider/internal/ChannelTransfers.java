package io.hintio.provider.internal;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.FileChannel;
import java.nio.channels.ReadableByteChannel;
import java.nio.channels.SeekableByteChannel;
import java.nio.channels.SelectableChannel;
import java.nio.channels.WritableByteChannel;

/**
 * Copies between a file's channel and another, by the rules of the JDK that is running. A failure after some bytes have
 * moved gives their count, so that the caller goes on from there and meets it again.
 */
final class ChannelTransfers {
    private static final int BUFFER_BYTES = 256 << 10;
    private static final int FIRST_STEP_BYTES = 8 << 10;

    /** Java 21 lets a transfer start past the end of its target, and reads files that claim to be empty, as in /proc. */
    private static final boolean HEEDS_SIZES = Runtime.version().feature() < 21;

    private ChannelTransfers() {}

    static long to(FileChannel file, long position, long count, WritableByteChannel target) throws IOException {
        long size = file.size();
        if (position > size) {
            return 0;
        }
        long wanted = size > 0 || HEEDS_SIZES ? Math.min(count, size - position) : count;
        // What the target does not take was read in vain, so one that may take little gets more only step by step.
        long first = target instanceof SelectableChannel socket && !socket.isBlocking() ? FIRST_STEP_BYTES : wanted;
        long done = 0;
        try (SpareBuffer spare = bufferFor(wanted)) {
            ByteBuffer buffer = spare.bytes;
            while (done < wanted
                    && file.read(upTo(Math.min(wanted - done, Math.max(first, done)), buffer), position + done) > 0) {
                done += target.write(buffer.flip());
                if (buffer.hasRemaining()) {
                    break;
                }
            }
        } catch (IOException failure) {
            rethrowUnlessPartial(done, failure);
        }
        return done;
    }

    static long from(FileChannel file, long position, long count, ReadableByteChannel source) throws IOException {
        if (HEEDS_SIZES && position > 0 && position > file.size()) {
            return 0;
        }
        // A file is read only up to its present end. If it is this very file, each write would give it more.
        long size = source instanceof FileChannel other ? other.size() : 0;
        SeekableByteChannel seekable = size > 0 ? (SeekableByteChannel) source : null;
        long sourceStart = seekable == null ? 0 : seekable.position();
        long wanted = seekable == null ? count : Math.min(count, Math.max(0, size - sourceStart));
        long done = 0;
        try (SpareBuffer spare = bufferFor(wanted)) {
            ByteBuffer buffer = spare.bytes;
            while (done < wanted && source.read(upTo(wanted - done, buffer)) > 0) {
                for (buffer.flip(); buffer.hasRemaining(); ) {
                    done += file.write(buffer, position + done);
                }
            }
        } catch (IOException failure) {
            if (seekable != null && seekable.isOpen()) {
                seekable.position(sourceStart + done);
            }
            rethrowUnlessPartial(done, failure);
        }
        return done;
    }

    private static void rethrowUnlessPartial(long done, IOException failure) throws IOException {
        if (done == 0 || failure instanceof ClosedChannelException) {
            throw failure;
        }
    }

    private static SpareBuffer bufferFor(long bytes) {
        return new SpareBuffer((int) Math.min(bytes, BUFFER_BYTES));
    }

    private static ByteBuffer upTo(long bytes, ByteBuffer buffer) {
        return buffer.clear().limit((int) Math.min(bytes, buffer.capacity()));
    }
}
