package io.hintio.promises;

import static io.hintio.core.Mode.CREATE;
import static io.hintio.core.Mode.READ_WRITE;
import static org.assertj.core.api.Assertions.assertThat;

import io.hintio.BlockingFile;
import io.hintio.HintIO;
import io.hintio.core.Info;
import io.hintio.core.Modes;
import io.hintio.testing.Eventually;
import io.hintio.testing.Fixtures;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Random;

/** Random calls of a {@link BlockingFile}, checked against a byte array. */
final class BlockingExerciser {
    private static final int FILE_BYTES = 1 << 19;
    private static final int MAX_BYTES = 40 << 10;
    private static final int PAGE = 4096;

    private final HintIO io;
    private final Path path;
    private final Info hints;
    private final Random random;
    private final byte[] model = new byte[FILE_BYTES + MAX_BYTES];
    private final ByteBuffer direct =
            ByteBuffer.allocateDirect(MAX_BYTES + 3 * PAGE).alignedSlice(PAGE);
    private int size;
    private int lastEnd;

    BlockingExerciser(HintIO io, Path path, long seed, String... hints) {
        this.io = io;
        this.path = path;
        this.hints = Info.of(hints);
        this.random = new Random(seed);
    }

    /** Opens the file, makes so many calls, closes it and compares it with the model. */
    void run(int count, boolean buffered) throws IOException {
        Modes mode = READ_WRITE.and(CREATE);
        try (BlockingFile file = buffered
                ? BlockingFile.open(io, path, mode, hints)
                : BlockingFile.openUnbuffered(io, path, mode, hints)) {
            for (int i = 0; i < count; i++) {
                // The first use of the reactive file changes how calls are ordered, so half of them come before it.
                step(file, i > count / 2);
            }
        }
        assertThat(Arrays.mismatch(Files.readAllBytes(path), Arrays.copyOf(model, size)))
                .as("the first wrong byte after the close")
                .isEqualTo(-1);
        Eventually.until("the buffers to be freed", () -> io.stats().lentBufferBytes() == 0);
    }

    private void step(BlockingFile file, boolean mixes) {
        int choice = random.nextInt(200);
        int offset = nextOffset();
        ByteBuffer memory = nextMemory();
        if (choice < 60) {
            file.write(offset, fill(memory));
            wrote(offset, memory, memory.capacity());
        } else if (choice < 75) {
            wrote(offset, memory, file.writeSome(offset, fill(memory)));
        } else if (choice < 135) {
            checkRead(offset, memory, file.read(offset, memory));
        } else if (choice < 175) {
            checkRead(offset, memory, file.readAt(offset, memory));
        } else if (choice < 183) {
            assertThat(file.size()).isEqualTo(size);
        } else if (choice < 186) {
            int wanted = random.nextInt(FILE_BYTES);
            file.setSize(wanted);
            Arrays.fill(model, Math.min(size, wanted), size, (byte) 0);
            size = wanted;
        } else if (choice < 187) {
            file.sync();
        } else if (choice < 193) {
            file.flush();
            if (mixes) {
                checkRead(
                        offset, memory, file.file().read(offset, memory).block().intValue());
            }
        } else {
            file.dropBuffers();
            if (mixes) {
                wrote(
                        offset,
                        memory,
                        file.file().write(offset, fill(memory)).block().intValue());
            }
        }
    }

    /** Most calls go on where the last one ended, so that the buffers gather and read ahead. */
    private int nextOffset() {
        if (lastEnd < FILE_BYTES && random.nextInt(4) > 0) {
            return lastEnd;
        }
        int offset = random.nextInt(Math.min(FILE_BYTES, size + 2 * MAX_BYTES));
        return random.nextInt(4) == 0 ? offset & -PAGE : offset;
    }

    /** On the heap, aligned or misaligned. */
    private ByteBuffer nextMemory() {
        int length = 1 + random.nextInt(random.nextInt(3) == 0 ? MAX_BYTES : 600);
        return switch (random.nextInt(3)) {
            case 0 -> ByteBuffer.allocate(length);
            case 1 -> direct.slice(0, (length + PAGE - 1) & -PAGE);
            default -> direct.slice(random.nextInt(PAGE), length);
        };
    }

    private ByteBuffer fill(ByteBuffer memory) {
        return memory.put(0, Fixtures.randomBytes(memory.capacity(), random.nextLong()));
    }

    private void wrote(int offset, ByteBuffer source, int count) {
        assertThat(count).isPositive().isEqualTo(source.position());
        source.get(0, model, offset, count);
        lastEnd = offset + count;
        size = Math.max(size, lastEnd);
    }

    private void checkRead(int offset, ByteBuffer target, int count) {
        assertThat(count)
                .as("the count of a read at %d of %d bytes", offset, size)
                .isBetween(offset < size ? 1 : 0, Math.max(0, size - offset));
        assertThat(Arrays.mismatch(Fixtures.filled(target), Arrays.copyOfRange(model, offset, offset + count)))
                .as("the first wrong byte of a read at %d", offset)
                .isEqualTo(-1);
        lastEnd = offset + count;
    }
}
