package io.hintio.promises;

import static io.hintio.core.Mode.READ_WRITE;
import static io.hintio.core.Mode.REPLACE;
import static org.assertj.core.api.Assertions.assertThat;

import io.hintio.ParallelFile;
import io.hintio.core.Errno;
import io.hintio.core.Info;
import io.hintio.core.View;
import io.hintio.group.Group;
import io.hintio.testing.DriverCall.Kind;
import io.hintio.testing.Effort;
import io.hintio.testing.Fixtures;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** Random collective transfers give what a byte array gives, with a tiny budget and with calls that fail and are retried. */
@Timeout(value = 2, unit = TimeUnit.HOURS)
class GroupModelTest {
    private static final int RANKS = 3;
    private static final int FILE_BYTES = 300_000;

    @TempDir
    Path directory;

    @OnEveryDriver
    void withRetriesAndATinyBudget(String driver) throws IOException {
        Random random = new Random(Effort.SEED);
        byte[] model = new byte[FILE_BYTES];
        Path path = directory.resolve("model");
        Info hints = Info.of("romio_cb_write", "enable", "cb_config_list", "*:2");
        try (Rig rig = new Rig(driver, "HINTIO_POOL_SIZE", "64k")) {
            List<ParallelFile> files = Flux.fromIterable(Group.inProcess(RANKS))
                    .flatMapSequential(group -> rig.io.open(group, path.toString(), READ_WRITE.and(REPLACE), hints))
                    .collectList()
                    .block();
            onAllRanks(rank -> files.get(rank).setSize(FILE_BYTES));
            for (int step = 0; step < Effort.of(60, 5000); step++) {
                if (random.nextInt(3) == 0) {
                    rig.driver
                            .on(Kind.READ, Kind.WRITE)
                            .nth(1 + random.nextInt(4))
                            .fail(Errno.EIO);
                }
                transfer(files, model, random, "step " + step + " with -Dseed=" + Effort.SEED);
                rig.driver.heal();
                rig.driver.forgetCalls();
            }
            onAllRanks(rank -> files.get(rank).close());
        }
        assertThat(path).hasBinaryContent(model);
    }

    private static void transfer(List<ParallelFile> files, byte[] model, Random random, String step) {
        boolean write = random.nextBoolean();
        int block = 1 + random.nextInt(random.nextBoolean() ? 9000 : 200);
        int stride = RANKS * block + random.nextInt(2) * random.nextInt(500);
        int start = random.nextInt(FILE_BYTES / 2);
        int blocks = 1 + random.nextInt(Math.min(40, FILE_BYTES / 2 / stride));
        List<ByteBuffer> buffers = new ArrayList<>();
        List<ByteBuffer> due = new ArrayList<>();
        for (int rank = 0; rank < RANKS; rank++) {
            byte[] bytes = Fixtures.randomBytes(blocks * block, random.nextLong());
            buffers.add(random.nextBoolean() ? ByteBuffer.wrap(bytes.clone()) : Fixtures.direct(bytes));
            for (int i = 0; i < blocks; i++) {
                int offset = start + rank * block + i * stride;
                if (write) {
                    System.arraycopy(bytes, i * block, model, offset, block);
                } else {
                    System.arraycopy(model, offset, bytes, i * block, block);
                }
            }
            due.add(ByteBuffer.wrap(bytes));
        }
        onAllRanks(rank -> {
            View view = View.strided(start + rank * block, block, stride);
            ParallelFile file = files.get(rank);
            return (write ? file.writeAll(view, buffers.get(rank)) : file.readAll(view, buffers.get(rank))).retry(1);
        });
        assertThat(buffers.stream().map(ByteBuffer::flip).toList()).as(step).isEqualTo(due);
    }

    private static void onAllRanks(IntFunction<Mono<?>> call) {
        Rig.await(Mono.whenDelayError(IntStream.range(0, RANKS).mapToObj(call).toList())
                .toFuture());
    }
}
