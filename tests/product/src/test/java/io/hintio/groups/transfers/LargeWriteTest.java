package io.hintio.groups.transfers;

import static io.hintio.core.Mode.CREATE;
import static io.hintio.core.Mode.WRITE;
import static org.assertj.core.api.Assertions.assertThat;

import io.hintio.core.Info;
import io.hintio.core.Range;
import io.hintio.core.View;
import io.hintio.testing.ChildJvm;
import io.hintio.testing.DriverCall;
import io.hintio.testing.DriverCall.Kind;
import java.nio.file.Path;
import java.util.List;
import net.openhft.chronicle.bytes.Bytes;
import net.openhft.chronicle.bytes.BytesStore;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LargeWriteTest {
    private static final int RANKS = 2;
    private static final int BLOCK_BYTES = 4096;
    private static final long BYTES_EACH = (1L << 31) + (16 << 20);

    /** The driver discards the bytes, so that the test needs neither the disk space nor the time. */
    @Test
    void oneCollectiveWriteOfOver4GibRunsInAHeapOf256Mib(@TempDir Path directory) {
        Job.driver("posix");

        String out = ChildJvm.of(LargeWriteTest.class)
                .options("-Xmx256m")
                .args(directory.resolve("large"))
                .run()
                .succeeded()
                .out();

        assertThat(out)
                .endsWith(List.of(BYTES_EACH, BYTES_EACH) + " " + List.of(new Range(0, RANKS * BYTES_EACH)) + "\n");
    }

    public static void main(String[] args) {
        // Never written to, so it takes address space and no memory.
        BytesStore<?, ?> zeros = BytesStore.lazyNativeBytesStoreWithFixedCapacity(BYTES_EACH);
        try (Job job = new Job(Job.driver("posix"))) {
            job.driver.on(Kind.WRITE).answer(DriverCall::length);
            List<Long> counts = job.run(RANKS, args[0], WRITE.and(CREATE), Info.empty(), (rank, file) -> {
                Bytes<?> source = zeros.bytesForWrite().writePosition(BYTES_EACH);
                return file.writeAll(View.strided((long) rank * BLOCK_BYTES, BLOCK_BYTES, RANKS * BLOCK_BYTES), source);
            });
            System.out.println(
                    counts + " " + View.of(job.takeCalls(Kind.WRITE)).ranges().toList());
        }
    }
}
