package io.hintio.bridge.internal.uring;

import static io.hintio.core.Mode.CREATE;
import static io.hintio.core.Mode.READ_WRITE;
import static org.assertj.core.api.Assertions.assertThat;

import io.hintio.HintIO;
import io.hintio.bridge.internal.posix.Descriptor;
import io.hintio.bridge.internal.posix.SharedWork;
import io.hintio.spi.Backend;
import io.hintio.spi.Capability;
import io.hintio.spi.Driver;
import io.hintio.spi.DriverContext;
import io.hintio.testing.DriverCall;
import io.hintio.testing.FaultyDriver;
import io.hintio.testing.Machine;
import io.netty.channel.IoEventLoop;
import io.netty.channel.uring.IoUring;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RefusedEntryTest {
    @Test
    void aCallThatTheRingDoesNotSupportIsRepeatedOnThePool(@TempDir Path directory) {
        Machine.require(IoUring.isAvailable(), "io_uring");
        Path path = directory.resolve("data");
        FaultyDriver driver = FaultyDriver.over(new Ringless());
        try (HintIO io = driver.builder().build()) {
            io.withFile(
                            path.toString(),
                            READ_WRITE.and(CREATE),
                            file -> file.write(0, ByteBuffer.wrap(new byte[] {1, 2})))
                    .block();
        }

        assertThat(path).hasBinaryContent(new byte[] {1, 2});
        assertThat(driver.calls(DriverCall.Kind.WRITE))
                .map(call -> call.failure() == null)
                .containsExactly(false, true);
    }

    /** The ring's files on loops that have no ring, where every entry completes with EOPNOTSUPP. */
    private static final class Ringless implements Driver {
        @Override
        public String name() {
            return "ringless";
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
            Executor pool = context.blockingPool();
            return request -> {
                Ring ring = new Ring((IoEventLoop) request.eventLoop(), new Ring.Limits(1, 1));
                SharedWork work = SharedWork.perLoop(context.eventLoops(), pool).apply(request.eventLoop());
                return () ->
                        CompletableFuture.supplyAsync(() -> new UringFile(Descriptor.open(request), work, ring), pool);
            };
        }
    }
}
