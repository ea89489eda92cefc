package io.hintio.promises;

import static io.hintio.core.Mode.CREATE;
import static io.hintio.core.Mode.REPLACE;
import static io.hintio.core.Mode.WRITE;
import static org.assertj.core.api.Assertions.assertThat;

import io.hintio.HintIO;
import io.hintio.ParallelFile;
import io.hintio.testing.Fixtures;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.function.IntConsumer;
import reactor.core.publisher.Flux;
import reactor.core.publisher.FluxSink;
import reactor.core.publisher.Mono;

/**
 * A program that needs its data to last. Each round adds a record to a file by writes that it does not wait for, and
 * one to an endless stream; syncs both; and replaces a checkpoint.
 */
final class Journal {
    private static final int RECORD_BYTES = 6000;
    private static final int PIECE_BYTES = 750;

    private final long seed;

    Journal(long seed) {
        this.seed = seed;
    }

    /** Takes a directory and a seed, and prints each acknowledged round until it is killed. */
    public static void main(String[] args) {
        new Journal(Long.parseLong(args[1]))
                .write(
                        HintIO.create(),
                        Path.of(args[0]),
                        10_000,
                        round -> System.out.println("synced " + round + "."),
                        round -> System.out.println("replaced " + round + "."));
    }

    /** Rounds count from 1. The files are left open. */
    void write(HintIO io, Path directory, int rounds, IntConsumer synced, IntConsumer replaced) {
        ParallelFile pieces = Rig.open(io, directory.resolve("pieces"), WRITE.and(CREATE));
        ParallelFile stream = Rig.open(io, directory.resolve("stream"), WRITE.and(CREATE), "ind_wr_buffer_size", "16k");
        Semaphore demand = new Semaphore(0);
        CompletableFuture<FluxSink<ByteBuffer>> source = new CompletableFuture<>();
        CompletableFuture<Long> streamed = stream.write(
                        Flux.<ByteBuffer>create(sink -> source.complete(sink.onRequest(more -> demand.release()))))
                .toFuture();
        demand.acquireUninterruptibly();
        for (int round = 1; round <= rounds; round++) {
            byte[] record = record(round);
            source.join().next(ByteBuffer.wrap(record));
            // The request for the next buffer shows that this one was accepted.
            demand.acquireUninterruptibly();
            for (int at = 0; at < RECORD_BYTES; at += PIECE_BYTES) {
                pieces.write((round - 1L) * RECORD_BYTES + at, ByteBuffer.wrap(record, at, PIECE_BYTES))
                        .subscribe();
            }
            Mono.when(pieces.sync(), stream.sync()).block();
            synced.accept(round);
            io.withFile(
                            directory.resolve("checkpoint").toString(),
                            WRITE.and(REPLACE),
                            file -> file.write(0, ByteBuffer.wrap(record)))
                    .block();
            replaced.accept(round);
        }
        source.join().complete();
        Rig.await(streamed);
    }

    /** Checks what a crash left, given as each file's content by its name, against what had been acknowledged. */
    void verify(Map<String, byte[]> files, int synced, int replaced) {
        for (String name : new String[] {"pieces", "stream"}) {
            byte[] content = Arrays.copyOf(files.getOrDefault(name, new byte[0]), synced * RECORD_BYTES);
            for (int round = 1; round <= synced; round++) {
                byte[] found = Arrays.copyOfRange(content, (round - 1) * RECORD_BYTES, round * RECORD_BYTES);
                assertThat(Arrays.equals(found, record(round)))
                        .as("record %d of %s is intact (seed %d)", round, name, seed)
                        .isTrue();
            }
        }
        byte[] checkpoint = files.get("checkpoint");
        boolean acknowledged = replaced == 0 ? checkpoint == null : Arrays.equals(checkpoint, record(replaced));
        assertThat(acknowledged || Arrays.equals(checkpoint, record(replaced + 1)))
                .as("the checkpoint is all of round %d or of the next (seed %d)", replaced, seed)
                .isTrue();
    }

    private byte[] record(int round) {
        return Fixtures.randomBytes(RECORD_BYTES, 31 * seed + round);
    }
}
