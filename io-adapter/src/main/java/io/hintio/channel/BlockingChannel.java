package io.hintio.channel;

import io.hintio.BlockingFile;
import io.hintio.HintIO;
import io.hintio.ParallelFile;
import io.hintio.core.HintIOException;
import io.hintio.core.Info;
import io.hintio.core.Mode;
import io.hintio.core.Modes;
import io.hintio.internal.threads.Waiting;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.NonReadableChannelException;
import java.nio.channels.NonWritableChannelException;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.NoSuchFileException;
import java.util.Set;
import java.util.function.Supplier;

/**
 * A file for callers that block. It does not buffer: each call goes to the storage, on the caller's own
 * thread. For small calls to a server, use {@link BlockingFile}.
 *
 * <p>On an event loop, every call that would wait throws {@link IllegalStateException} and does nothing. An interrupt
 * neither ends a call nor closes the channel: the call finishes, so its buffer is free, and the flag stays set. A
 * failure of storage is an {@link IOException} whose cause is the {@link HintIOException}.
 */
public final class BlockingChannel implements SeekableByteChannel {
    /** The position after an append. It is looked up only when it is needed. */
    private static final long AT_END = -1;

    private final BlockingFile file;
    private final Set<Mode> modes;
    private volatile boolean open = true;

    // Guarded by this.
    private long position;

    private BlockingChannel(BlockingFile file, Set<Mode> modes) {
        this.file = file;
        this.modes = modes;
        this.position = modes.contains(Mode.APPEND) ? file.sizeAtOpen() : 0;
    }

    /** As {@link #open(HintIO, String, Modes, Info)}, with the site's hints alone. */
    public static BlockingChannel open(HintIO io, String path, Modes mode) throws IOException {
        return open(io, path, mode, Info.empty());
    }

    /** Opens a file, positioned at its start or, in mode {@code APPEND}, at its end, where every write then goes. */
    public static BlockingChannel open(HintIO io, String path, Modes mode, Info info) throws IOException {
        refuseLoop();
        BlockingFile file = checked(() -> BlockingFile.open(io, path, mode, info));
        file.stopBuffering();
        return new BlockingChannel(file, mode.toSet());
    }

    /** The file behind the channel, for its hints and counters, or to abort a {@code REPLACE}. */
    public ParallelFile file() {
        return file.file();
    }

    @Override
    public int read(ByteBuffer target) throws IOException {
        checkUsable();
        if (modes.contains(Mode.WRITE)) {
            throw new NonReadableChannelException();
        }
        if (!target.hasRemaining()) {
            return 0;
        }
        synchronized (this) {
            long offset = position();
            int count = checked(() -> file.isPipe() ? file.read(offset, target) : fill(offset, target));
            position = offset + count;
            return count == 0 ? -1 : count;
        }
    }

    private int fill(long offset, ByteBuffer target) {
        ByteBuffer rest = target.slice();
        for (int count = 1; count > 0 && rest.hasRemaining(); ) {
            count = file.read(offset + rest.position(), rest);
        }
        target.position(target.position() + rest.position());
        return rest.position();
    }

    @Override
    public int write(ByteBuffer source) throws IOException {
        checkWritable();
        int count = source.remaining();
        synchronized (this) {
            long offset = position;
            change(() -> file.write(offset, source));
            position = modes.contains(Mode.APPEND) ? AT_END : offset + count;
        }
        return count;
    }

    @Override
    public long position() throws IOException {
        checkUsable();
        synchronized (this) {
            if (position == AT_END) {
                position = size();
            }
            return position;
        }
    }

    @Override
    public BlockingChannel position(long newPosition) throws IOException {
        checkUsable();
        checkNotNegative("position", newPosition);
        synchronized (this) {
            position = newPosition;
        }
        return this;
    }

    @Override
    public long size() throws IOException {
        checkUsable();
        return checked(file::size);
    }

    @Override
    public BlockingChannel truncate(long size) throws IOException {
        checkWritable();
        checkNotNegative("size", size);
        synchronized (this) {
            if (size < size()) {
                change(() -> file.setSize(size));
            }
            position = Math.min(position, size);
        }
        return this;
    }

    /** Makes every write so far durable. */
    public void sync() throws IOException {
        checkUsable();
        change(file::sync);
    }

    @Override
    public boolean isOpen() {
        return open;
    }

    /** Closes the file as {@link ParallelFile#close} does, which commits a {@code REPLACE}. */
    @Override
    public void close() throws IOException {
        refuseLoop();
        // Not under the lock, which a call that waits for a pipe holds until this ends it.
        open = false;
        change(file::close);
    }

    private void checkWritable() throws ClosedChannelException {
        checkUsable();
        if (modes.contains(Mode.READ)) {
            throw new NonWritableChannelException();
        }
    }

    /**
     * Must be called before taking the lock. Another thread may hold the lock while it waits for this event loop, so a
     * loop that waited for the lock would deadlock.
     */
    private void checkUsable() throws ClosedChannelException {
        refuseLoop();
        if (!open) {
            throw new ClosedChannelException();
        }
    }

    private static void checkNotNegative(String name, long value) {
        if (value < 0) {
            throw new IllegalArgumentException("the " + name + " " + value + " is negative");
        }
    }

    private static void refuseLoop() {
        if (Waiting.isForbidden()) {
            throw new IllegalStateException("a BlockingChannel would block an event loop; use ParallelFile there");
        }
    }

    private static void change(Runnable call) throws IOException {
        checked(() -> {
            call.run();
            return call;
        });
    }

    private static <T> T checked(Supplier<T> call) throws IOException {
        try {
            return call.get();
        } catch (HintIOException failure) {
            String path = failure.path().orElse(null);
            IOException checked = switch (failure.errorClass()) {
                case NO_SUCH_FILE -> new NoSuchFileException(path, null, failure.reason());
                case FILE_EXISTS -> new FileAlreadyExistsException(path, null, failure.reason());
                case ACCESS -> new AccessDeniedException(path, null, failure.reason());
                case CLOSED -> new ClosedChannelException();
                default -> new IOException(failure.getMessage());
            };
            checked.initCause(failure);
            throw checked;
        }
    }
}
