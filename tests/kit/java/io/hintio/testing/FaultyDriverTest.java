package io.hintio.testing;

import static io.hintio.core.Mode.CREATE;
import static io.hintio.core.Mode.READ_WRITE;
import static io.hintio.testing.DriverCall.Kind.WRITE;
import static org.assertj.core.api.Assertions.assertThat;

import io.hintio.HintIO;
import io.hintio.ParallelFile;
import io.hintio.core.Errno;
import io.hintio.internal.nio.NioDriver;
import io.hintio.spi.Backend;
import io.hintio.spi.Capability;
import io.hintio.spi.Driver;
import io.hintio.spi.DriverContext;
import io.hintio.spi.DriverFile;
import io.hintio.spi.LoopCalls;
import io.hintio.spi.Namespace;
import io.hintio.spi.OpenRequest;
import io.netty.channel.EventLoop;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FaultyDriverTest {
    @Test
    void recordsFailsShortensAndHoldsCalls(@TempDir Path directory) {
        FaultyDriver driver = FaultyDriver.over("nio");
        Path path = directory.resolve("f");
        try (HintIO io = driver.builder().build()) {
            ParallelFile file = io.open(path.toString(), READ_WRITE.and(CREATE)).block();
            driver.on(WRITE).shorten(6);
            driver.on(WRITE).nth(3).fail(Errno.ENOSPC);
            Fault hold = driver.on(WRITE).hold();

            CompletableFuture<Long> held =
                    file.write(0, ByteBuffer.allocate(10)).toFuture();
            hold.awaitHits(1);
            assertThat(path).isEmptyFile();
            hold.release();

            assertThat(held.join()).isEqualTo(10);
            assertThat(Fixtures.failureOf(file.write(10, ByteBuffer.allocate(1)))
                            .errno())
                    .contains(Errno.ENOSPC);
        }
        assertThat(driver.calls())
                .map(DriverCall::toString)
                .containsExactly(
                        "OPEN f = 0",
                        "WRITE f 0+10 = 6",
                        "WRITE f 6+4 = 4",
                        "WRITE f 10+1 = No space left on device (ENOSPC)",
                        "CLOSE f = 0");
        assertThat(driver.breaches()).isEmpty();
    }

    @Test
    void aDeclinedAttemptIsNotACallAndUsesUpNoFault(@TempDir Path directory) {
        Declining declining = new Declining(new AtomicInteger());
        FaultyDriver driver = FaultyDriver.over(declining);
        try (HintIO io = driver.builder().build()) {
            ParallelFile file =
                    io.open(directory.resolve("f"), READ_WRITE.and(CREATE)).block();
            driver.on(WRITE).nth(2).shorten(1);

            file.write(0, ByteBuffer.allocate(3)).block();
            file.write(3, ByteBuffer.allocate(3)).block();
        }
        assertThat(declining.attempts()).hasValueGreaterThanOrEqualTo(2);
        assertThat(driver.calls())
                .map(DriverCall::toString)
                .containsExactly("OPEN f = 0", "WRITE f 0+3 = 3", "WRITE f 3+3 = 1", "WRITE f 4+2 = 2", "CLOSE f = 0");
    }

    /** The nio driver, with event loops that decline every attempt. */
    private record Declining(AtomicInteger attempts) implements Driver, LoopCalls {
        @Override
        public String name() {
            return "declining";
        }

        @Override
        public int priority() {
            return 1;
        }

        @Override
        public Set<Capability> capabilities() {
            return Set.of();
        }

        @Override
        public Backend start(DriverContext context) {
            Backend nio = new NioDriver().start(context);
            return new Backend() {
                @Override
                public DriverFile open(OpenRequest request) throws IOException {
                    return nio.open(request);
                }

                @Override
                public Namespace namespace() {
                    return context.mountedNames();
                }

                @Override
                public Map<EventLoop, LoopCalls> attach(List<EventLoop> loops) {
                    return loops.stream().collect(Collectors.toMap(loop -> loop, loop -> Declining.this));
                }
            };
        }

        @Override
        public boolean opens(OpenRequest request) {
            return true;
        }

        @Override
        public boolean serves(DriverFile file) {
            return true;
        }

        @Override
        public void read(DriverFile file, long offset, ByteBuffer target, Completion<Long> completion) {
            completion.decline();
        }

        @Override
        public void write(DriverFile file, long offset, ByteBuffer source, Completion<Long> completion) {
            attempts.incrementAndGet();
            completion.decline();
        }

        @Override
        public void close(DriverFile file, Completion<Void> completion) {
            completion.decline();
        }
    }
}
