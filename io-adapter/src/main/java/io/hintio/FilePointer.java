package io.hintio;

import io.hintio.core.HintIOException;
import io.hintio.internal.collective.OwnPointer;
import java.nio.ByteBuffer;
import reactor.core.publisher.Mono;

/**
 * One rank's position in its {@linkplain ParallelFile#setView view} of a file: MPI's individual file pointer. It starts
 * at 0, or in mode {@code APPEND} at the end of the file. It cannot be used in mode {@code SEQUENTIAL}.
 *
 * <p>A transfer moves the pointer past its whole buffer as soon as it is subscribed to, so several may be in flight. If
 * the transfer is short, fails or is cancelled, the pointer moves back over the bytes that it did not use. If a later
 * transfer has begun by then, the pointer stays where it is, and a retry of the earlier one gets its old range again.
 * Signals, buffers and cancel are as in {@link ParallelFile}.
 */
public final class FilePointer {
    private final OwnPointer pointer;

    FilePointer(OwnPointer pointer) {
        this.pointer = pointer;
    }

    /** How many bytes of the view lie before the pointer. */
    public long position() {
        return pointer.position();
    }

    /**
     * Moves the pointer.
     *
     * @throws HintIOException {@code ARG} if the position is outside the view
     */
    public void seek(long position) {
        pointer.seek(position);
    }

    /**
     * Moves the pointer to the first byte of the view that lies past the end of the file, and gives that position. A
     * transfer that is subscribed before this has ended has no place yet, and fails with {@code ARG}.
     */
    public Mono<Long> seekToEnd() {
        return pointer.seekToEnd();
    }

    /** Fills the buffer from the pointer on. The count is short only at the end of the file. */
    public Mono<Long> read(ByteBuffer target) {
        return pointer.transfer(false, target);
    }

    /** Writes the buffer at the pointer. */
    public Mono<Long> write(ByteBuffer source) {
        return pointer.transfer(true, source);
    }

    /** The collective form of {@link #read}, each rank at its own pointer. */
    public Mono<Long> readAll(ByteBuffer target) {
        return pointer.transferAll(false, target);
    }

    /** The collective form of {@link #write}, each rank at its own pointer. */
    public Mono<Long> writeAll(ByteBuffer source) {
        return pointer.transferAll(true, source);
    }
}
