package io.hintio.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.hintio.HintIO;
import io.hintio.core.Mode;
import io.hintio.internal.memory.BufferPool;
import java.nio.file.Path;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

class LeakCheckTest {
    private Set<String> atStart;

    @RegisterExtension
    final BeforeEachCallback stockTaker = context -> atStart = LeakCheck.atStartOf(context);

    @Test
    void watchesEveryTestUnasked() {
        assertThat(atStart).isNotNull();
    }

    @Test
    void seesTheDescriptorAndThreadsOfAnOpenFile(@TempDir Path directory) {
        Machine.requireLinux();
        try (HintIO io = HintIO.create()) {
            io.open(directory.resolve("forgotten").toString(), Mode.WRITE.and(Mode.CREATE))
                    .block();

            assertThat(LeakCheck.leakedSince(atStart, true))
                    .anyMatch(leak -> leak.matches("descriptor .*/forgotten"))
                    .anyMatch(leak -> leak.matches("thread .* hintio-blocking.*"))
                    .anyMatch(leak -> leak.matches("thread .* hintio-eventloop.*"));
        }
    }

    @Test
    void aPoolWithALoanOutstandingFailsItsClose() {
        BufferPool pool = new BufferPool(1 << 20);
        pool.take(1);

        assertThatThrownBy(pool::clear).hasMessageContaining("4096 bytes");
    }
}
