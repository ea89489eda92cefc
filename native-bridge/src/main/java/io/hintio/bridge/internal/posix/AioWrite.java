package io.hintio.bridge.internal.posix;

import io.hintio.bridge.internal.libc.Libc;
import io.hintio.bridge.internal.libc.Linux;
import io.hintio.bridge.internal.libc.MoreLibc;
import io.hintio.bridge.internal.libc.Scratch;
import io.hintio.core.Errno;
import io.hintio.spi.OpenRequest;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * One write through Linux's asynchronous I/O, which the calling thread waits for.
 *
 * <p>FUSE cuts a large write that bypasses the page cache into several requests to its server. For {@code pwrite} it
 * sends each request only after the previous one was answered. It holds the file's lock meanwhile, so more threads do
 * not help. For an asynchronous write it sends all requests at once.
 *
 * <p>If such a write ends beyond the size that this host last saw, and a request fails or is short, the kernel
 * truncates the file to that size ({@code fuse_direct_IO} in {@code fs/fuse/file.c}). That cuts off whatever other hosts
 * have written further on. Checking the size first would not help, since any {@code stat} or read on this host may lower
 * it before the kernel looks. So this is only for files that no other host writes, and for bytes below some that the
 * same operation has just written: the server then reports no smaller size unless somebody truncates the file.
 */
final class AioWrite {
    /** A smaller write fits in one request of any FUSE server. */
    private static final int MIN_BYTES = (128 << 10) + 1;

    private static final boolean KERNEL_OVERLAPS = overlapsOn(System.getProperty("os.version"));

    private static final short IOCB_CMD_PWRITE = 1;
    private static final int IOCB_BYTES = 64;
    private static final int POINTER_AT = IOCB_BYTES;
    private static final int EVENT_AT = POINTER_AT + Long.BYTES;
    private static final int RESULT_AT = EVENT_AT + 16;
    private static final int MEMORY_BYTES = EVENT_AT + 32;

    /**
     * The AIO contexts that no write is using. They are reused, because destroying one takes many milliseconds. Their
     * number grows to the most writes that were ever in flight at once.
     */
    private static final Queue<Context> IDLE_CONTEXTS = new ConcurrentLinkedQueue<>();

    /** An AIO context, with the memory for its one request and its answer. */
    private record Context(long id, Scratch memory) {}

    private AioWrite() {}

    /** Whether the file's writes may be faster this way. */
    static boolean gains(OpenRequest request) {
        return request.volume().type().equals("fuse") && request.has(OpenRequest.Flag.WRITE);
    }

    /**
     * Whether a write that may extend the file goes this way too. It never gets a twin, since a server that takes a file
     * only from front to back may not bear a second writer.
     */
    static boolean mayExtend(OpenRequest request, int length) {
        return KERNEL_OVERLAPS && length >= MIN_BYTES && request.has(OpenRequest.Flag.UNSHARED);
    }

    /** Whether its writes overlap only through a {@link DirectTwin}. */
    static boolean needsTwin(OpenRequest request) {
        return !KERNEL_OVERLAPS && !request.has(OpenRequest.Flag.DIRECT);
    }

    /**
     * Whether this release of Linux overlaps the requests of a file that was opened without {@code O_DIRECT}. The source
     * of {@code fuse_direct_write_iter} shows that 7.2 does, and that 6.1 and 6.12 do not.
     */
    static boolean overlapsOn(String release) {
        Matcher version = Pattern.compile("(\\d+)\\.(\\d+)").matcher(release);
        if (!version.lookingAt()) {
            return false;
        }
        int major = Integer.parseInt(version.group(1));
        return major > 7 || (major == 7 && Integer.parseInt(version.group(2)) >= 2);
    }

    /**
     * Writes the bytes, and blocks until the kernel is done with them. Returns the number written, or a negative number
     * if anything failed. After a failure, any of the bytes may have been written.
     */
    static long write(int descriptor, long address, int length, long offset) {
        Context idle = IDLE_CONTEXTS.poll();
        Context context = idle != null ? idle : newContext();
        if (context == null) {
            return -1;
        }
        Scratch scratch = context.memory;
        scratch.bytes()
                .put(0, new byte[IOCB_BYTES])
                .putShort(16, IOCB_CMD_PWRITE)
                .putInt(20, descriptor)
                .putLong(24, address)
                .putLong(32, length)
                .putLong(40, offset)
                .putLong(POINTER_AT, scratch.address());
        long requests = scratch.address() + POINTER_AT;
        boolean submitted = MoreLibc.syscall(Linux.SYS_IO_SUBMIT, context.id, 1, requests, 0, 0) == 1;
        if (submitted && !awaitEvent(context)) {
            // Destroying the context also waits for the write, which may still be reading the caller's buffer.
            MoreLibc.syscall(Linux.SYS_IO_DESTROY, context.id, 0, 0, 0, 0);
            return -1;
        }
        long result = submitted ? scratch.bytes().getLong(RESULT_AT) : -1;
        IDLE_CONTEXTS.add(context);
        return result;
    }

    /** Null if direct memory is used up, or if the kernel, a seccomp filter or {@code fs.aio-max-nr} refuses. */
    private static @Nullable Context newContext() {
        Scratch memory;
        try {
            memory = Scratch.allocate(MEMORY_BYTES);
        } catch (OutOfMemoryError noRoom) {
            return null;
        }
        long[] id = new long[1];
        return Libc.syscall(Linux.SYS_IO_SETUP, 1, id) == 0 ? new Context(id[0], memory) : null;
    }

    private static boolean awaitEvent(Context context) {
        long events;
        do {
            events = MoreLibc.syscall(Linux.SYS_IO_GETEVENTS, context.id, 1, 1, context.memory.address() + EVENT_AT, 0);
        } while (events < 0 && Linux.lastError() == Errno.EINTR.number());
        return events == 1;
    }
}
