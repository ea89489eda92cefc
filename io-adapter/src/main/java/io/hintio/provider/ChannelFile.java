package io.hintio.provider;

import io.hintio.BlockingFile;
import io.hintio.ParallelFile;
import io.hintio.core.Errno;
import io.hintio.core.FileInfo;
import io.hintio.core.HintIOException;
import java.io.Closeable;
import java.io.IOException;
import java.lang.ref.Cleaner;
import java.nio.ByteBuffer;
import java.nio.MappedByteBuffer;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.FileChannel;
import java.nio.channels.NonReadableChannelException;
import java.nio.channels.NonWritableChannelException;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** The open file under a channel or a stream. It keeps in step with this JVM's other channels on the same file. */
final class ChannelFile implements Closeable {
    private static final Cleaner CLEANER = Cleaner.create();

    final OpenOptions options;
    final SharedFile shared;

    private final ProviderPath path;
    private final BlockingFile file;
    private final Cleaner.Cleanable membership;

    /** The count of {@link SharedFile#changes} that this file's buffers are up to date with. */
    private final AtomicLong seenChanges = new AtomicLong();

    private volatile boolean open = true;

    /**
     * The JDK's own channel on the same file, for the calls that hintio lacks. It stays open until this file closes,
     * because closing any descriptor of a file drops the process's POSIX locks on it. Guarded by this.
     */
    private @Nullable FileChannel jdkChannel;

    private ChannelFile(ProviderPath path, OpenOptions options, BlockingFile file) {
        SharedFile joined = SharedFile.join(file, options.writable);
        this.path = path;
        this.options = options;
        this.file = file;
        this.shared = joined;
        // If the program drops the channel without closing it, the cleaner takes the file out of the shared state. The
        // BlockingFile can then be garbage collected, which makes it write its buffered bytes.
        this.membership = CLEANER.register(this, () -> joined.leave(file));
    }

    static ChannelFile open(ProviderPath path, OpenOptions options) throws IOException {
        if (options.truncate) {
            // Flush the other channels first, or their buffered bytes would reach the file after the truncation.
            NameCalls.flushWriters(path);
        }
        BlockingFile file;
        try {
            file = BlockingFile.open(path.io(), path.plain(), options.modes(), options.info());
        } catch (HintIOException failure) {
            throw !options.followLink && JdkExceptions.is(failure, Errno.ELOOP)
                    ? new IOException(path + ": " + Errno.ELOOP.text() + " (NOFOLLOW_LINKS specified)", failure)
                    : JdkExceptions.ofName(failure, path, null);
        }
        ChannelFile opened = new ChannelFile(path, options, file);
        if (options.truncate) {
            opened.changed();
        }
        if (options.deleteOnClose) {
            opened.deleteName();
        }
        return opened;
    }

    /**
     * Removes the name right after the open, as the default provider does, so that not even a killed process leaves the
     * file behind.
     */
    private void deleteName() {
        try {
            NameCalls.delete(path);
        } catch (IOException refused) {
            // DELETE_ON_CLOSE promises only an attempt to delete, so the open still succeeds.
        }
    }

    boolean isOpen() {
        return open;
    }

    boolean isPipe() {
        return file.isPipe();
    }

    void requireOpen() throws ClosedChannelException {
        if (!open) {
            throw new ClosedChannelException();
        }
    }

    void requireReadable() {
        if (!options.readable) {
            throw new NonReadableChannelException();
        }
    }

    void requireWritable() {
        if (!options.writable) {
            throw new NonWritableChannelException();
        }
    }

    /**
     * Fills the buffer as far as the file reaches, or with what a pipe has, and gives the count.
     *
     * @param atCursor whether this is a channel's own position, which one thread at a time moves
     */
    int read(long offset, ByteBuffer target, boolean atCursor) throws IOException {
        try {
            catchUp();
            int total = 0;
            while (target.hasRemaining()) {
                int count = atCursor ? file.read(offset + total, target) : file.readAt(offset + total, target);
                total += count;
                if (count == 0 || file.isPipe()) {
                    break;
                }
            }
            return total;
        } catch (HintIOException failure) {
            throw JdkExceptions.ofChannel(failure);
        }
    }

    /** Writes all of the buffer, and gives the count. */
    int write(long offset, ByteBuffer source) throws IOException {
        int count = source.remaining();
        try {
            catchUp();
            file.write(offset, source);
            changed();
            if (options.sync && !file.isPipe()) {
                file.sync();
            } else if (shared.mapped || file.isPipe()) {
                file.flush();
            }
            return count;
        } catch (HintIOException failure) {
            throw JdkExceptions.ofChannel(failure);
        }
    }

    long size() throws IOException {
        return call(file::size);
    }

    /** Shrinks the file if it is larger. */
    void truncate(long size) throws IOException {
        if (size < size()) {
            run(() -> file.setSize(size));
            changed();
        }
    }

    /** Writes the buffered bytes. It does nothing once the file is closed, as with a stream of the default provider. */
    void flush() throws IOException {
        if (open) {
            run(file::flush);
        }
    }

    void force() throws IOException {
        if (options.writable) {
            run(file::sync);
        } else {
            // hintio refuses to sync a file that is open only for reading, but the kernel allows it, so use the JDK's
            // channel. The empty call first makes the other channels write their buffered bytes.
            run(() -> {});
            withJdkChannel(channel -> {
                channel.force(true);
                return channel;
            });
        }
    }

    MappedByteBuffer map(FileChannel.MapMode mode, long position, long size) throws IOException {
        shared.mapped = true;
        run(() -> shared.flushWritersExcept(file));
        return withJdkChannel(channel -> channel.map(mode, position, size));
    }

    boolean tryLock(long offset, long length, boolean exclusive) throws IOException {
        return call(() -> file.tryLock(offset, length, exclusive) ? 1 : 0) == 1;
    }

    void unlock(long offset, long length) throws IOException {
        run(() -> file.unlock(offset, length));
    }

    /**
     * The file for transfers that bypass the buffers. Call {@link #catchUp} before each such transfer, and
     * {@link #changed} after each write.
     */
    ParallelFile unbuffered() {
        return file.file();
    }

    boolean isUpToDate() {
        return shared.changes.get() == seenChanges.get() && !shared.mapped;
    }

    /** Makes the other channels' changes visible here. */
    void catchUp() {
        if (!isUpToDate()) {
            long changes = shared.changes.get();
            shared.flushWritersExcept(file);
            file.dropBuffers();
            seenChanges.set(changes);
        }
    }

    void changed() {
        long changes = shared.changes.incrementAndGet();
        // If another channel has changed the file in between, seenChanges stays behind, and the next call catches up.
        seenChanges.compareAndSet(changes - 1, changes);
    }

    @Override
    public synchronized void close() throws IOException {
        if (!open) {
            return;
        }
        FileChannel second = jdkChannel;
        try (second;
                file) {
            // Flush first, while this channel still holds its locks and the other channels can still wait for its
            // bytes.
            file.flush();
            shared.locks.releaseAll(this);
        } catch (HintIOException failure) {
            throw JdkExceptions.ofChannel(failure);
        } finally {
            open = false;
            shared.locks.forgetAll(this);
            membership.clean();
        }
    }

    private interface JdkCall<T> {
        T on(FileChannel channel) throws IOException;
    }

    private synchronized <T> T withJdkChannel(JdkCall<T> call) throws IOException {
        requireOpen();
        if (jdkChannel == null || !jdkChannel.isOpen()) {
            FileInfo.Identity identity = file.identity()
                    .orElseThrow(() -> new IOException(path + ": this call needs a file that the kernel has open"));
            jdkChannel = JdkCalls.reopen(path, identity, options.writable);
        }
        return call.on(jdkChannel);
    }

    private void run(Runnable work) throws IOException {
        call(() -> {
            work.run();
            return 0;
        });
    }

    private long call(LongSupplier work) throws IOException {
        try {
            catchUp();
            return work.getAsLong();
        } catch (HintIOException failure) {
            throw JdkExceptions.ofChannel(failure);
        }
    }
}
