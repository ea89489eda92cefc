package io.hintio.bridge.internal.uring;

import static io.hintio.core.Mode.CREATE;
import static io.hintio.core.Mode.READ_WRITE;
import static org.assertj.core.api.Assertions.assertThat;

import io.hintio.HintIO;
import io.hintio.core.spi.UnavailableException;
import io.hintio.spi.Backend;
import io.hintio.spi.Capability;
import io.hintio.spi.Driver;
import io.hintio.spi.DriverContext;
import io.hintio.spi.DriverFile;
import io.hintio.spi.LoopCalls;
import io.hintio.spi.Namespace;
import io.hintio.spi.OpenRequest;
import io.hintio.testing.DriverCall;
import io.hintio.testing.FaultyDriver;
import io.hintio.testing.Machine;
import io.netty.channel.EventLoop;
import io.netty.channel.IoEventLoop;
import io.netty.channel.uring.IoUring;
import java.io.IOException;
import java.lang.reflect.Proxy;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RefusedEntryTest {
    @Test
    void aCallThatTheRingDoesNotSupportIsRepeatedOnThePool(@TempDir Path directory) {
        Machine.require(IoUring.isAvailable(), "io_uring");
        Path path = directory.resolve("data");
        Ringless ringless = new Ringless();
        FaultyDriver driver = FaultyDriver.over(ringless);
        try (HintIO io = driver.builder().build()) {
            io.withFile(
                            path.toString(),
                            READ_WRITE.and(CREATE),
                            file -> file.write(0, ByteBuffer.wrap(new byte[] {1, 2})))
                    .block();
        }

        assertThat(path).hasBinaryContent(new byte[] {1, 2});
        assertThat(driver.calls(DriverCall.Kind.WRITE))
                .map(DriverCall::toString)
                .containsExactly("WRITE data 0+2 = 2");
        assertThat(ringless.registrations).as("attempts to use the ring").hasPositiveValue();
    }

    /** The uring driver on loops that only claim to have a ring, where every entry completes with EOPNOTSUPP. */
    private static final class Ringless implements Driver {
        final AtomicInteger registrations = new AtomicInteger();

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
        public Backend start(DriverContext context) throws UnavailableException {
            Backend uring = new UringDriver().start(context);
            return new Backend() {
                @Override
                public DriverFile open(OpenRequest request) throws IOException {
                    return uring.open(request);
                }

                @Override
                public Namespace namespace() {
                    return uring.namespace();
                }

                @Override
                public Map<EventLoop, LoopCalls> attach(List<EventLoop> loops) throws UnavailableException {
                    List<EventLoop> claiming =
                            loops.stream().map(Ringless.this::claimingARing).toList();
                    Map<EventLoop, LoopCalls> calls = uring.attach(claiming);
                    return IntStream.range(0, loops.size())
                            .boxed()
                            .collect(Collectors.toMap(loops::get, i -> calls.get(claiming.get(i))));
                }

                @Override
                public void close() {
                    uring.close();
                }
            };
        }

        private EventLoop claimingARing(EventLoop loop) {
            return (EventLoop) Proxy.newProxyInstance(
                    getClass().getClassLoader(),
                    new Class<?>[] {IoEventLoop.class},
                    (proxy, method, arguments) -> switch (method.getName()) {
                        case "isCompatible" -> true;
                        case "equals" -> proxy == arguments[0];
                        case "register" -> {
                            registrations.incrementAndGet();
                            throw new IllegalStateException("this loop has no ring");
                        }
                        default -> method.invoke(loop, arguments);
                    });
        }
    }
}
