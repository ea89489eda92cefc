package io.hintio.internal.memory;

import static org.assertj.core.api.Assertions.assertThat;

import io.hintio.testing.Eventually;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The pool on a clock and a direct memory that the test moves by hand. */
class BufferPoolRecoveryTest {
    private static final int MIB = 1 << 20;
    private static final int BUDGET = 16 * MIB;
    private static final long SECOND = TimeUnit.SECONDS.toNanos(1);

    private final Jvm jvm = new Jvm();
    private volatile long now;
    private final BufferPool pool = new BufferPool(BUDGET, jvm, () -> now);

    @Test
    void theBudgetGrowsBackWhenOthersFreeTheirMemory() {
        for (int round = 0; round < 3; round++) {
            pool.clear();
            runShort();

            jvm.othersBytes = 0;
            now += SECOND;

            assertThat(granted(4 * MIB)).isEqualTo(4 * MIB);
        }
    }

    @Test
    void aLittleFreedMemoryDoesNotEndAShortage() {
        runShort();

        jvm.othersBytes -= MIB;
        now += SECOND;

        assertThat(granted(4 * MIB)).isLessThan(MIB);
        assertThat(jvm.refused).hasSize(1);
    }

    @Test
    void aTrialFindsMemoryThatOnlyWaitsForTheCollector() {
        runShort();

        jvm.othersAreGarbage = true;
        now += Shortage.FIRST_TRIAL_NANOS;

        Eventually.until("the budget to grow", () -> granted(4 * MIB) == 4 * MIB);
    }

    @Test
    void aLastingShortageCostsFewTrialsAndNoneOnAWorkersThread() {
        runShort();
        jvm.refused.clear();

        for (int second = 0; second < 600; second++) {
            now += SECOND;
            assertThat(granted(4 * MIB)).isLessThan(MIB);
        }

        // At 10, 20, 40, 80, 160 and 320 seconds.
        Eventually.until("the trials", () -> jvm.refused.size() >= 6);
        assertThat(jvm.refused).hasSize(6).doesNotContain(Thread.currentThread());
    }

    @Test
    void idleFilesLoseTheirSharesButKeepMemoryThatNobodyNeeds() {
        List<File> files = files(5, MIB);
        Allowance worker = new Allowance(pool);
        assertThat(worker.limitBytes()).isEqualTo(BUDGET / 9);

        now += 2 * SECOND;
        assertThat(worker.limitBytes()).isEqualTo(BUDGET / 4);
        assertThat(pool.lentBytes()).isEqualTo(5 * MIB);

        now += SECOND;
        files.get(0).usedAt = now;
        assertThat(worker.limitBytes()).isEqualTo(BUDGET / 5);
    }

    @Test
    void onlyIdleFilesGiveBackAndOnlyDownToHalfTheBudget() {
        List<File> files = files(16, MIB);
        assertThat(pool.affordable(MIB)).isZero();

        now += 2 * SECOND;
        files.get(0).usedAt = now;

        assertThat(granted(4 * MIB)).isEqualTo(4 * MIB);
        assertThat(pool.lentBytes()).isEqualTo(BUDGET / 2);
        assertThat(files.get(0).buffer.capacity()).isEqualTo(MIB);
    }

    @Test
    void filesThatCannotAnswerDoNotShieldTheOthers() {
        files(8, MIB).forEach(file -> file.hung = true);
        files(8, MIB);

        for (int review = 0; review < 2; review++) {
            now += 2 * SECOND;
            pool.affordable(MIB);
        }

        assertThat(pool.lentBytes()).isEqualTo(BUDGET / 2);
    }

    @Test
    void aStreamThatStandsAsideHasNoShareUntilItTakesMore() {
        Allowance stalled = new Allowance(pool);
        Allowance worker = new Allowance(pool);
        stalled.takeUpTo(MIB);

        stalled.standAside();
        assertThat(worker.limitBytes()).isEqualTo(BUDGET / 4);

        stalled.takeUpTo(MIB);
        assertThat(worker.limitBytes()).isEqualTo(BUDGET / 5);
    }

    @Test
    void theQueuesOfStalledConnectionsCostOnlyOtherQueues() {
        pool.countStalledQueue(BUDGET);

        assertThat(pool.affordableForQueues()).isZero();
        assertThat(granted(4 * MIB)).isEqualTo(4 * MIB);
    }

    private void runShort() {
        jvm.othersBytes = Jvm.LIMIT - MIB;
        assertThat(granted(4 * MIB)).isLessThan(MIB);
    }

    private int granted(int size) {
        BufferPool.Lease lease = pool.takeUpTo(size);
        lease.release();
        return lease.buffer().capacity();
    }

    private List<File> files(int count, int bytes) {
        return Stream.generate(() -> new File(bytes)).limit(count).toList();
    }

    private final class File implements Allowance.Idler {
        final HeapBuffers memory = new HeapBuffers(pool, this);
        ByteBuffer buffer;
        long usedAt = now;
        boolean hung;

        File(int bytes) {
            buffer = memory.take(bytes);
        }

        @Override
        public long lastUsedAt() {
            return usedAt;
        }

        @Override
        public boolean canGiveBack() {
            return true;
        }

        @Override
        public void giveBack() {
            buffer = hung ? buffer : memory.drop(buffer);
        }
    }

    /** It counts only the others' memory, so that a test need not say when the pool's own garbage is collected. */
    private static final class Jvm extends DirectMemory {
        static final long LIMIT = 4L * BUDGET;

        final List<Thread> refused = new CopyOnWriteArrayList<>();
        volatile long othersBytes;
        volatile boolean othersAreGarbage;

        @Override
        ByteBuffer allocate(int bytes) {
            if (othersBytes + bytes > LIMIT && !othersAreGarbage) {
                refused.add(Thread.currentThread());
                throw new OutOfMemoryError();
            }
            return super.allocate(bytes);
        }

        @Override
        long usedBytes() {
            return othersBytes;
        }
    }
}
