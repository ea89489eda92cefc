package io.hintio;

import io.hintio.internal.collective.CommonPointer;
import java.nio.ByteBuffer;
import reactor.core.publisher.Mono;

/**
 * The one position that all ranks of a file have in common: MPI's shared file pointer. It counts bytes of the
 * {@linkplain ParallelFile#setView view}, which should be the same on all ranks, and starts at 0, or in mode {@code
 * APPEND} at the end of the file.
 *
 * <p>A transfer first moves the pointer past its whole buffer, and the range stays taken even if the transfer is short,
 * fails or is cancelled. A retry of the same {@code Mono} gets the same range. Signals, buffers and cancel are as in
 * {@link ParallelFile}.
 */
public final class SharedPointer {
    private final CommonPointer pointer;

    SharedPointer(CommonPointer pointer) {
        this.pointer = pointer;
    }

    /** How many bytes of the view lie before the pointer. */
    public Mono<Long> position() {
        return pointer.position();
    }

    /** Moves the pointer. Collective, with the same position on all ranks. Mode {@code SEQUENTIAL} refuses it. */
    public Mono<Void> seek(long position) {
        return pointer.seek(position);
    }

    /** As {@link #seek}, to the first byte of the view that lies past the end of the file. Gives that position. */
    public Mono<Long> seekToEnd() {
        return pointer.seekToEnd();
    }

    /** Fills the buffer with bytes that no other read through this pointer gets. Ranks are served as they come. */
    public Mono<Long> read(ByteBuffer target) {
        return pointer.transfer(false, target);
    }

    /** Writes the buffer to a range that no other write through this pointer gets. Ranks are served as they come. */
    public Mono<Long> write(ByteBuffer source) {
        return pointer.transfer(true, source);
    }

    /** Reads one buffer for each rank, in rank order. Collective. */
    public Mono<Long> readOrdered(ByteBuffer target) {
        return pointer.transferOrdered(false, target);
    }

    /** Writes one buffer for each rank, in rank order. Collective. */
    public Mono<Long> writeOrdered(ByteBuffer source) {
        return pointer.transferOrdered(true, source);
    }
}
