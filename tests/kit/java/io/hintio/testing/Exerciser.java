package io.hintio.testing;

import static io.hintio.core.Mode.CREATE;
import static io.hintio.core.Mode.READ_WRITE;
import static org.assertj.core.api.Assertions.assertThat;

import io.hintio.HintIO;
import io.hintio.ParallelFile;
import io.hintio.core.Info;
import io.hintio.core.Range;
import io.hintio.core.Segment;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Predicate;
import net.openhft.chronicle.bytes.Bytes;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/**
 * Random operations on one file, checked against a byte array. An operation waits only for those whose order against
 * it hintio does not promise, so many are in flight, and yet the seed alone decides the sequence.
 */
public final class Exerciser {
    private static final int FILE_BYTES = 1 << 20;
    private static final int MAX_BYTES = 40 << 10;
    private static final int PAGE = 4096;
    private static final int MAX_IN_FLIGHT = 32;
    private static final int SLOT_BYTES = MAX_BYTES + PAGE;
    private static final int REMEMBERED_STEPS = 2000;

    private final HintIO io;
    private final Path path;
    private final Path seen;
    private final String[] hints;
    private final Random random;
    private final byte[] noise;
    private final byte[] model = new byte[FILE_BYTES + MAX_BYTES];
    private final Deque<Step> inFlight = new ArrayDeque<>();
    private final Deque<Step> history = new ArrayDeque<>();
    private final Deque<ByteBuffer> freeSlots = new ArrayDeque<>();
    private ParallelFile file;
    private int size;
    private int cursor;
    private long steps;
    private int mostInFlight;

    /** hintio opens {@code path}. After each close the JDK reads the same file as {@code seen}. */
    public Exerciser(HintIO io, Path path, Path seen, long seed, String... hints) {
        this.io = io;
        this.path = path;
        this.seen = seen;
        this.hints = hints;
        this.random = new Random(seed);
        this.noise = Fixtures.randomBytes(FILE_BYTES, seed);
        for (int i = 0; i <= MAX_IN_FLIGHT; i++) {
            freeSlots.add(ByteBuffer.allocateDirect(SLOT_BYTES + PAGE).alignedSlice(PAGE));
        }
    }

    /** Opens the file, runs so many more operations, closes it and compares it with the model. */
    public void run(int count) throws IOException {
        file = io.open(path, steps == 0 ? READ_WRITE.and(CREATE) : READ_WRITE, Info.of(hints))
                .block();
        cursor = 0;
        for (int i = 0; i < count; i++) {
            int choice = random.nextInt(1000);
            if (choice < 270) {
                write();
            } else if (choice < 290) {
                retryStream();
            } else if (choice < 305) {
                cancelStreamAndRewrite();
            } else if (choice < 315) {
                throwInScan();
            } else if (choice < 320) {
                overlappingStreams();
            } else if (choice < 680) {
                read();
            } else if (choice < 820) {
                batch(choice < 750);
            } else if (choice < 860) {
                writeStream();
            } else if (choice < 900) {
                readStream();
            } else if (choice < 930) {
                throughChronicle(choice < 915);
            } else if (choice < 970) {
                cancelAndRewrite();
            } else if (choice < 985) {
                size();
            } else if (choice < 998) {
                resize(choice < 995);
            } else {

                Step step = begin("sync", Use.NONE, 0, 0);
                step.track(file.sync(), done -> {});
            }
        }
        CompletableFuture<Void> settled = file.settled().toFuture();
        retireWhile(step -> true);
        await(settled);
        await(file.close().toFuture());
        compare(0, Arrays.copyOf(model, size), Files.readAllBytes(seen));
        LeakCheck.awaitIdle(io);
    }

    public long steps() {
        return steps;
    }

    public int mostInFlight() {
        return mostInFlight;
    }

    private static <T> T await(CompletableFuture<T> outcome) {
        return Mono.fromFuture(outcome).block(Eventually.PATIENCE);
    }

    private void write() {
        Step step = begin("write", Use.WRITE);
        step.track(file.write(step.start, step.memory().put(0, apply(step.start, step.length()))), step::movedAll);
    }

    private void read() {
        Step step = begin("read", Use.READ);
        byte[] expected = expected(step.start, step.length());
        ByteBuffer target = step.memory();
        step.track(file.read(step.start, target), count -> {
            compare(step.start, expected, Fixtures.filled(target));
            assertThat(count).isEqualTo(expected.length);
        });
    }

    /** The second write has other bytes, and does not wait for the first to settle. */
    private void cancelAndRewrite() {
        Step step = begin("cancel and rewrite", Use.WRITE);
        ByteBuffer doomed = ByteBuffer.wrap(noise, 0, step.length());
        CompletableFuture<Long> first = file.write(step.start, doomed).toFuture();
        if (random.nextBoolean()) {
            Thread.yield();
        }
        first.cancel(false);
        step.track(file.write(step.start, step.memory().put(0, apply(step.start, step.length()))), step::movedAll);
    }

    private void batch(boolean write) {
        Step step = begin(write ? "write batch" : "read batch", write ? Use.WRITE : Use.READ);
        ByteBuffer memory = step.memory();
        List<Segment> segments = new ArrayList<>();
        List<Runnable> checks = new ArrayList<>();
        long total = 0;
        for (Range piece : piecesOf(step)) {
            int at = (int) piece.offset();
            ByteBuffer buffer = memory.slice(at - step.start, (int) piece.length());
            byte[] bytes = write ? apply(at, buffer.capacity()) : expected(at, buffer.capacity());
            segments.add(new Segment(at, write ? buffer.put(0, bytes) : buffer));
            checks.add(() -> compare(at, bytes, Fixtures.filled(buffer)));
            total += bytes.length;
        }
        Collections.shuffle(segments, random);
        long expectedTotal = total;
        step.track(write ? file.write(segments) : file.read(segments), count -> {
            checks.forEach(Runnable::run);
            assertThat(count).isEqualTo(expectedTotal);
        });
    }

    /** The last piece ends where the step does, so that the step's range tells how far a write grows the file. */
    private List<Range> piecesOf(Step step) {
        List<Range> pieces = new ArrayList<>();
        int longest = 2 + step.length() / 6;
        for (int end = step.end; end > step.start; ) {
            int length = Math.min(end - step.start, 1 + random.nextInt(longest));
            pieces.add(new Range(end - length, length));
            end -= length + (random.nextBoolean() ? 0 : random.nextInt(longest));
        }
        return pieces;
    }

    private void writeStream() {
        Step step = begin("write stream", Use.WRITE);
        step.streams = true;
        step.track(file.write(step.start, inPieces(apply(step.start, step.length()))), step::movedAll);
    }

    /** A source that is polled or one that pushes. */
    private Flux<ByteBuffer> inPieces(byte[] bytes) {
        int piece = 1 + bytes.length / (1 + random.nextInt(8));
        Flux<ByteBuffer> source = Flux.range(0, (bytes.length + piece - 1) / piece)
                .map(i -> ByteBuffer.wrap(bytes, i * piece, Math.min(piece, bytes.length - i * piece)));
        return random.nextBoolean() ? source : source.hide();
    }

    /** The first attempt has other bytes, and its source fails or throws an Error. */
    private void retryStream() {
        Step step = begin("retry stream", Use.WRITE);
        step.streams = true;

        boolean fatal = random.nextBoolean();
        Flux<ByteBuffer> doomed = Flux.just(0, 1).map(i -> {
            if (i == 0) {
                return ByteBuffer.wrap(noise, 0, step.length());
            }
            if (fatal) {
                throw new LinkageError("thrown on purpose");
            }
            throw new IllegalStateException("thrown on purpose");
        });
        Iterator<Flux<ByteBuffer>> attempts =
                List.of(doomed, inPieces(apply(step.start, step.length()))).iterator();
        step.track(file.write(step.start, Flux.defer(attempts::next)).retry(1), step::movedAll);
    }

    private void cancelStreamAndRewrite() {
        Step step = begin("cancel stream and rewrite", Use.WRITE);
        CompletableFuture<Long> first = file.write(step.start, inPieces(Arrays.copyOf(noise, step.length())))
                .toFuture();
        if (random.nextBoolean()) {
            Thread.yield();
        }
        first.cancel(false);
        step.track(file.write(step.start, step.memory().put(0, apply(step.start, step.length()))), step::movedAll);
    }

    private void throwInScan() {
        Step step = begin("throw in scan", Use.READ);
        step.streams = true;
        boolean empty = expected(step.start, step.length()).length == 0;
        Mono<Boolean> failed = file.scan(step.start, step.length(), buffer -> {
                    throw new OutOfMemoryError("thrown on purpose");
                })
                .then(Mono.just(false))
                .onErrorReturn(OutOfMemoryError.class, true);
        step.track(failed, threw -> assertThat(threw).isEqualTo(!empty));
    }

    private void overlappingStreams() {
        int length = 2 + random.nextInt(MAX_BYTES / 2);
        Step step = begin("overlapping streams", Use.WRITE, cursor, cursor + length);
        step.streams = true;
        Mono<Long> first = file.write(inPieces(apply(cursor, length / 2)));
        Mono<Long> second = file.write(inPieces(apply(cursor + length / 2, length - length / 2)));
        cursor += length;
        step.track(Flux.merge(first, second).reduce(Long::sum), step::movedAll);
    }

    private void readStream() {
        Step step = begin("read stream", Use.READ);
        step.streams = true;
        byte[] expected = expected(step.start, step.length());
        step.track(
                file.stream(step.start, step.length()).reduce(step.memory(), ByteBuffer::put),
                all -> compare(step.start, expected, Fixtures.filled(all)));
    }

    private void throughChronicle(boolean write) {
        Step step = begin(write ? "write Bytes" : "read Bytes", write ? Use.WRITE : Use.READ);
        Bytes<?> bytes = random.nextBoolean() ? Bytes.allocateElasticDirect() : Bytes.allocateElasticOnHeap();
        byte[] expected = write ? new byte[0] : expected(step.start, step.length());
        Mono<Long> transfer = write
                ? file.write(step.start, bytes.write(apply(step.start, step.length())))
                : file.read(step.start, bytes, step.length());
        step.track(transfer, count -> {
            compare(step.start, expected, bytes.toByteArray());
            bytes.releaseLast();
        });
    }

    private void size() {
        retireWhile(step -> step.streams);
        // As a read of a byte past every write, it keeps later writes from growing the file under it.
        Step step = begin("size", Use.SIZE, model.length, model.length + 1);
        long expected = size;
        step.track(file.size(), actual -> assertThat(actual).isEqualTo(expected));
    }

    private void resize(boolean exactly) {
        retireWhile(step -> step.streams);
        int wanted = random.nextInt(FILE_BYTES);
        int after = exactly ? wanted : Math.max(size, wanted);
        Step step = begin(exactly ? "setSize" : "preallocate", Use.NONE, Math.min(size, after), Math.max(size, after));
        Arrays.fill(model, step.start, step.end, (byte) 0);
        size = after;
        step.track(exactly ? file.setSize(wanted) : file.preallocate(wanted), done -> {});
    }

    private Step begin(String name, Use use) {
        int start = random.nextInt(Math.min(FILE_BYTES, size + 2 * MAX_BYTES));
        int length = 1 + random.nextInt(random.nextBoolean() ? MAX_BYTES : 600);
        if (random.nextInt(4) == 0) {
            start &= -PAGE;
            length = (length + PAGE - 1) & -PAGE;
        }
        return begin(name, use, start, start + length);
    }

    private Step begin(String name, Use use, int start, int end) {
        Step step = new Step(++steps + " " + name, use, start, end);
        retireWhile(earlier -> inFlight.size() == MAX_IN_FLIGHT || step.mustFollow(earlier));
        step.slot = freeSlots.remove();
        history.add(step);
        if (history.size() > REMEMBERED_STEPS) {
            history.remove();
        }
        return step;
    }

    private void retireWhile(Predicate<Step> condition) {
        for (Step step : List.copyOf(inFlight)) {
            if (condition.test(step)) {
                try {
                    step.check.run();
                } catch (AssertionError failure) {
                    throw new AssertionError("step " + step + ": " + failure.getMessage(), failure);
                }
                inFlight.remove(step);
                freeSlots.add(step.slot);
            }
        }
    }

    /** Puts fresh bytes into the model, and gives them. */
    private byte[] apply(int offset, int length) {
        int from = random.nextInt(noise.length - length);
        System.arraycopy(noise, from, model, offset, length);
        size = Math.max(size, offset + length);
        return Arrays.copyOfRange(noise, from, from + length);
    }

    private byte[] expected(int offset, int length) {
        return Arrays.copyOfRange(model, offset, Math.max(offset, Math.min(size, offset + length)));
    }

    private void compare(int offset, byte[] expected, byte[] actual) {
        int index = Arrays.mismatch(expected, actual);
        if (index >= 0) {
            int bad = offset + index;
            List<Step> suspects = history.stream()
                    .filter(step -> step.use != Use.READ && step.start <= bad && bad < step.end)
                    .toList();
            throw new AssertionError("byte " + bad + " differs (" + actual.length + " bytes came, " + expected.length
                    + " were due); the latest steps that changed it: "
                    + suspects.subList(Math.max(0, suspects.size() - 5), suspects.size()));
        }
    }

    private enum Use {
        READ,
        WRITE,
        SIZE,
        NONE
    }

    private final class Step {
        final String name;
        final Use use;
        final int start;
        final int end;
        final int sizeBefore = size;
        boolean streams;

        ByteBuffer slot;
        Runnable check;

        Step(String name, Use use, int start, int end) {
            this.name = name;
            this.use = use;
            this.start = start;
            this.end = end;
        }

        int length() {
            return end - start;
        }

        /** On the heap, aligned or misaligned. */
        ByteBuffer memory() {
            return switch (random.nextInt(3)) {
                case 0 -> ByteBuffer.allocate(length());
                case 1 -> slot.slice(0, length());
                default -> slot.slice(random.nextInt(PAGE), length());
            };
        }

        boolean mustFollow(Step earlier) {
            if (use == Use.WRITE && earlier.use == Use.WRITE) {
                return start < earlier.end && earlier.start < end;
            }
            return use == Use.WRITE
                    ? earlier.use != Use.NONE && shows(earlier)
                    : use == Use.READ && earlier.use == Use.WRITE && earlier.shows(this);
        }

        /** Whether the reader could tell if this write has happened: by its bytes, or by where the file ends. */
        private boolean shows(Step reader) {
            return end > sizeBefore
                    ? reader.end > Math.min(start, sizeBefore)
                    : start < reader.end && reader.start < end;
        }

        <T> void track(Mono<T> operation, Consumer<T> verify) {
            CompletableFuture<T> outcome = operation.toFuture();
            check = () -> verify.accept(await(outcome));
            inFlight.add(this);
            mostInFlight = Math.max(mostInFlight, inFlight.size());
        }

        void movedAll(long count) {
            assertThat(count).isEqualTo(length());
        }

        @Override
        public String toString() {
            return name + " " + start + "+" + length();
        }
    }
}
