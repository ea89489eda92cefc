package io.hintio.internal.memory;

import static org.assertj.core.api.Assertions.assertThat;

import io.hintio.testing.Effort;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class BufferPoolTest {
    private static final int BUDGET = 4 << 20;

    private final BufferPool pool = new BufferPool(BUDGET);

    @Test
    void randomLoansAreAlignedDisjointAndWithinTheBudget() {
        Random random = new Random(Effort.SEED);
        List<BufferPool.Lease> leases = new ArrayList<>();
        for (int step = 0; step < 20_000; step++) {
            BufferPool.Lease lease =
                    random.nextBoolean() ? pool.tryTakeUpTo(8 + random.nextInt(4 << random.nextInt(20))) : null;
            if (lease != null) {
                assertThat(lease.buffer().alignmentOffset(0, BufferPool.PAGE_BYTES))
                        .isZero();
                pagesOf(lease).forEach(index -> lease.buffer().putInt(index, lease.hashCode()));
                leases.add(lease);
            } else if (!leases.isEmpty()) {
                BufferPool.Lease oldest = leases.remove(random.nextInt(leases.size()));
                assertThat(pagesOf(oldest).allMatch(index -> oldest.buffer().getInt(index) == oldest.hashCode()))
                        .isTrue();
                oldest.release();
            }
            assertThat(pool.lentBytes()).isLessThanOrEqualTo(BUDGET);
        }
        leases.forEach(BufferPool.Lease::release);

        assertThat(pool.lentBytes()).isZero();
        assertThat(pool.takeUpTo(BUDGET / 2).buffer().capacity()).isEqualTo(BUDGET / 2);
    }

    @Test
    void largeBuffersLeaveAQuarterToSmallOnesAndAPageIsNeverRefused() {
        List<Integer> sizes = IntStream.range(0, 20)
                .mapToObj(i -> pool.takeUpTo(1 << 20).buffer().capacity())
                .toList();

        assertThat(sizes.subList(0, 3)).containsOnly(1 << 20);
        assertThat(sizes.subList(3, 19)).containsOnly(BufferPool.SMALL_BYTES);
        assertThat(sizes.get(19)).isEqualTo(BufferPool.PAGE_BYTES);
        assertThat(pool.tryTakeUpTo(1)).isNull();
    }

    private static IntStream pagesOf(BufferPool.Lease lease) {
        return IntStream.iterate(
                0, index -> index + Integer.BYTES <= lease.buffer().capacity(), index -> index + BufferPool.PAGE_BYTES);
    }
}
