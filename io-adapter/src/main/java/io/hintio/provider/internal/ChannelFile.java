package io.hintio.provider.internal;

import io.hintio.BlockingFile;
import io.hintio.ParallelFile;
import io.hintio.core.Errno;
import io.hintio.core.FileInfo;
import io.hintio.core.HintIOException;
import java.io.Closeable;
import java.io.IOException;
import java.lang.ref.Cleaner;
import java.lang.ref.Reference;
import java.nio.ByteBuffer;
import java.nio.MappedByteBuffer;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.channels.NonReadableChannelException;
import java.nio.channels.NonWritableChannelException;
import java.nio.channels.OverlappingFileLockException;
import org.jspecify.annotations.Nullable;

/** The open file under a channel or a stream. Its calls fail as the default provider's do. */
final class ChannelFile implements Closeable {
    private static final Cleaner CLEANER = Cleaner.create();

    final OpenOptions options;

    private final ProviderPath path;
    private final BlockingFile file;
    private final SharedFile shared;
    private final Cleaner.Cleanable membership;

    private volatile boolean open = true;
    private volatile boolean everLocked;

    /**
     * The JDK's own channels on the same file, for the calls that hintio lacks. They stay open until this file closes,
     * because closing any descriptor of a file drops the process's POSIX locks on it. Guarded by this.
     */
    private @Nullable FileChannel jdkReader;

    private @Nullable FileChannel jdkWriter;

    private ChannelFile(ProviderPath path, OpenOptions options, BlockingFile file) {
        boolean buffered = file.isBuffered();
        if (buffered) {
            // Added before it joins, so that a channel which joins at the same time finds it.
            BufferedChannels.add(file, path);
        }
        this.path = path;
        this.options = options;
        this.file = file;
        this.shared = SharedFile.join(file, options.writable);
        this.membership = CLEANER.register(this, new Leaving(shared, buffered ? file : null));
    }

    /**
     * Lets go of the file, at the close or when the program has dropped the channel. The {@code BlockingFile} can then
     * be garbage collected, which makes it write its buffered bytes.
     */
    private record Leaving(SharedFile shared, @Nullable BlockingFile buffered) implements Runnable {
        @Override
        public void run() {
            if (buffered != null) {
                BufferedChannels.remove(buffered);
            }
            shared.leave();
        }
    }

    static ChannelFile open(ProviderPath path, OpenOptions options) throws IOException {
        if (options.truncate) {
            // Flush the other channels first, or their buffered bytes would reach the file after the truncation.
            NameCalls.flushWriters(path);
        }
        BlockingFile file;
        try {
            file = BlockingFile.openUnbuffered(path.fileSystem().io, path.plain(), options.modes, options.info);
        } catch (HintIOException failure) {
            throw !options.followLink && JdkExceptions.is(failure, Errno.ELOOP)
                    ? new IOException(path + ": " + Errno.ELOOP.text() + " (NOFOLLOW_LINKS specified)", failure)
                    : JdkExceptions.ofName(failure, path, null);
        }
        ChannelFile opened = new ChannelFile(path, options, file);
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

    boolean isKeptOpen() {
        return file.isKeptOpen();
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
     * Reads what one system call would, and gives the count. If it throws, the buffer has not moved.
     *
     * @param atCursor whether this is a channel's own position, which one thread at a time moves
     */
    int read(long offset, ByteBuffer target, boolean atCursor) throws IOException {
        boolean buffered = file.isBuffered();
        int total = 0;
        try {
            while (target.hasRemaining()) {
                int count = atCursor ? file.read(offset + total, target) : file.readAt(offset + total, target);
                total += count;
                // A buffer may end anywhere, but the kernel stops only at the end of the file.
                if (count == 0 || !buffered) {
                    break;
                }
            }
        } catch (HintIOException failure) {
            if (total == 0) {
                throw JdkExceptions.ofChannel(failure);
            }
        } finally {
            Reference.reachabilityFence(this);
        }
        return total;
    }

    /** Writes what one system call would, and gives the count. If it throws, the buffer has not moved. */
    int write(long offset, ByteBuffer source) throws IOException {
        int start = source.position();
        try {
            int count = source.hasRemaining() ? file.writeSome(offset, source) : 0;
            if (options.sync && !file.isPipe()) {
                file.sync();
            }
            return count;
        } catch (HintIOException failure) {
            source.position(start);
            throw JdkExceptions.ofChannel(failure);
        } finally {
            Reference.reachabilityFence(this);
        }
    }

    long size() throws IOException {
        try {
            return file.size();
        } catch (HintIOException failure) {
            throw JdkExceptions.ofChannel(failure);
        }
    }

    /** Shrinks the file if it is larger. */
    void truncate(long size) throws IOException {
        if (size < size()) {
            run(() -> file.setSize(size));
        }
    }

    /** Writes the buffered bytes. It does nothing once the file is closed, as with a stream of the default provider. */
    void flush() throws IOException {
        if (open && file.isBuffered()) {
            run(file::flush);
        }
    }

    void force() throws IOException {
        if (options.writable) {
            run(file::sync);
        } else {
            // hintio refuses to sync a file that is open only for reading, but the kernel allows it, so use the JDK's
            // channel.
            withJdkChannel(false, channel -> {
                channel.force(true);
                return channel;
            });
        }
    }

    /** A mapping outlives its channel, and nobody sees what is done through it. So it counts as a writer. */
    MappedByteBuffer map(FileChannel.MapMode mode, long position, long size) throws IOException {
        run(file::stopBuffering);
        // A file that was created read-only cannot be opened for writing again, so this asks for no more than it needs.
        boolean writes = options.writable && (mode != FileChannel.MapMode.READ_ONLY || position + size > size());
        MappedByteBuffer mapping = withJdkChannel(writes, channel -> channel.map(mode, position, size));
        CLEANER.register(mapping, SharedFile.join(file, true)::leave);
        return mapping;
    }

    void addLock(ProviderLock lock) {
        everLocked = true;
        shared.locks.add(lock);
    }

    void removeLock(ProviderLock lock) {
        shared.locks.remove(lock);
    }

    boolean tryLock(long offset, long length, boolean exclusive) throws IOException {
        try {
            return file.tryLock(offset, length, exclusive);
        } catch (HintIOException failure) {
            throw JdkExceptions.ofChannel(failure);
        }
    }

    /**
     * Throws {@link OverlappingFileLockException} if this JVM holds a lock in the range through the default provider.
     * Only a try at locking tells that.
     */
    void refuseOverlapWithJdk(long offset, long length, boolean exclusive) {
        try {
            withJdkChannel(exclusive, channel -> {
                try (FileLock free = channel.tryLock(offset, length, !exclusive)) {
                    return free != null;
                }
            });
        } catch (IOException outOfReach) {
            // The JDK cannot open or lock the file, so it is no holder.
        }
    }

    void unlock(long offset, long length) throws IOException {
        run(() -> file.unlock(offset, length));
    }

    /** The file for transfers that do not block. The channel does without buffers from now on. */
    ParallelFile unbuffered() {
        if (file.isBuffered()) {
            file.stopBuffering();
        }
        return file.file();
    }

    @Override
    public synchronized void close() throws IOException {
        if (!open) {
            return;
        }
        FileChannel reader = jdkReader;
        FileChannel writer = jdkWriter;
        try (reader;
                writer;
                file) {
            if (everLocked) {
                releaseLocks();
            }
        } catch (HintIOException failure) {
            throw JdkExceptions.ofChannel(failure);
        } finally {
            open = false;
            if (everLocked) {
                shared.locks.removeAll(shared.locks.of(this));
            }
            membership.clean();
        }
    }

    private void releaseLocks() throws IOException {
        for (ProviderLock lock : shared.locks.of(this)) {
            lock.release();
        }
    }

    private interface JdkCall<T> {
        T on(FileChannel channel) throws IOException;
    }

    private synchronized <T> T withJdkChannel(boolean writes, JdkCall<T> call) throws IOException {
        requireOpen();
        FileChannel channel = writes ? jdkWriter : jdkReader;
        if (channel == null || !channel.isOpen()) {
            FileInfo.Identity identity = file.identity()
                    .orElseThrow(() -> new IOException(path + ": this call needs a file that the kernel has open"));
            channel = JdkCalls.reopen(path, identity, writes);
            if (writes) {
                jdkWriter = channel;
            } else {
                jdkReader = channel;
            }
        }
        return call.on(channel);
    }

    private static void run(Runnable work) throws IOException {
        try {
            work.run();
        } catch (HintIOException failure) {
            throw JdkExceptions.ofChannel(failure);
        }
    }
}
