package io.hintio.internal.memory;

import static java.util.Objects.requireNonNull;

import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * The pool's direct memory, as a buddy allocator. Slabs are halved for small buffers and joined again for large ones,
 * so a change of sizes makes no garbage. The JVM frees direct memory late, and stalls the thread that runs out of it.
 * Guarded by the pool's lock.
 */
final class Slabs {
    /** The first free block of each size, by the size's logarithm. */
    private final @Nullable Block[] free = new Block[Integer.SIZE];

    /** Bit n is set if a block of 2^n bytes is free. */
    private int freeSizes;

    private long totalBytes;
    private long usedBytes;

    long totalBytes() {
        return totalBytes;
    }

    long usedBytes() {
        return usedBytes;
    }

    int largestFreeBytes() {
        return Integer.highestOneBit(freeSizes);
    }

    /** A block of this power of two, or null if that needs another slab. */
    @Nullable
    Block take(int bytes) {
        int largeEnough = freeSizes & -bytes;
        if (largeEnough == 0) {
            return null;
        }
        Block block = requireNonNull(free[Integer.numberOfTrailingZeros(largeEnough)]);
        unlink(block);
        return cut(block, bytes);
    }

    /** Adds a slab, whose size is a power of two, and takes the first bytes of it. */
    Block addAndTake(ByteBuffer slab, int bytes) {
        totalBytes += slab.capacity();
        return cut(new Block(slab, 0, slab.capacity(), null), bytes);
    }

    void giveBack(Block returned) {
        usedBytes -= returned.bytes;
        Block block = returned;
        for (Block whole = block.whole; whole != null; block = whole, whole = block.whole) {
            Block buddy = requireNonNull(block.offset == whole.offset ? whole.upper : whole.lower);
            if (!buddy.isFree) {
                break;
            }
            unlink(buddy);
        }
        link(block);
    }

    /** Leaves unused slabs to the garbage collector, the smallest first, until the total is within the limit. */
    void shrinkTo(long limitBytes) {
        for (int i = 0; i < free.length && totalBytes > limitBytes; i++) {
            Block block = free[i];
            while (block != null && totalBytes > limitBytes) {
                Block next = block.next;
                if (block.whole == null) {
                    unlink(block);
                    totalBytes -= block.bytes;
                }
                block = next;
            }
        }
    }

    private Block cut(Block large, int bytes) {
        usedBytes += bytes;
        Block block = large;
        while (block.bytes > bytes) {
            if (block.lower == null) {
                int half = block.bytes / 2;
                block.lower = new Block(block.slab, block.offset, half, block);
                block.upper = new Block(block.slab, block.offset + half, half, block);
            }
            link(requireNonNull(block.upper));
            block = requireNonNull(block.lower);
        }
        return block;
    }

    private void link(Block block) {
        int index = Integer.numberOfTrailingZeros(block.bytes);
        Block first = free[index];
        block.isFree = true;
        block.previous = null;
        block.next = first;
        if (first != null) {
            first.previous = block;
        }
        free[index] = block;
        freeSizes |= block.bytes;
    }

    private void unlink(Block block) {
        block.isFree = false;
        if (block.next != null) {
            block.next.previous = block.previous;
        }
        if (block.previous != null) {
            block.previous.next = block.next;
        } else {
            free[Integer.numberOfTrailingZeros(block.bytes)] = block.next;
            freeSizes &= block.next == null ? ~block.bytes : -1;
        }
    }

    /** A slab, or one half of a larger block. */
    static final class Block {
        final int bytes;
        private final ByteBuffer slab;
        private final int offset;
        private final @Nullable Block whole;
        private @Nullable Block lower;
        private @Nullable Block upper;
        private @Nullable Block previous;
        private @Nullable Block next;
        private boolean isFree;

        private Block(ByteBuffer slab, int offset, int bytes, @Nullable Block whole) {
            this.slab = slab;
            this.offset = offset;
            this.bytes = bytes;
            this.whole = whole;
        }

        ByteBuffer firstBytes(int length) {
            return slab.slice(offset, length);
        }
    }
}
