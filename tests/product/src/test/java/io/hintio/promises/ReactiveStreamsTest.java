package io.hintio.promises;

import static io.hintio.core.Mode.CREATE;
import static io.hintio.core.Mode.READ;
import static io.hintio.core.Mode.READ_WRITE;
import static org.assertj.core.api.Assertions.assertThat;

import io.hintio.HintIO;
import io.hintio.ParallelFile;
import io.hintio.core.Info;
import io.hintio.core.View;
import io.hintio.testing.Eventually;
import io.hintio.testing.Fixtures;
import io.hintio.testing.Machine;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.LongFunction;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.reactivestreams.Publisher;
import org.reactivestreams.Subscriber;
import org.reactivestreams.tck.PublisherVerification;
import org.reactivestreams.tck.SubscriberBlackboxVerification;
import org.reactivestreams.tck.TestEnvironment;
import org.testng.SkipException;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/**
 * The Reactive Streams TCK on each kind of publisher, and on the subscriber of a written stream. Its rules are called
 * from here, not by TestNG, which reports as skipped both those that it cannot test and optional ones that fail.
 */
class ReactiveStreamsTest {
    private static final int CHUNK = 4096;
    private static final String[] CHUNKED = {"ind_rd_buffer_size", "4k"};
    private static final int RULES_FOR_MANY = 31;
    /** The others need more than one element. */
    private static final int RULES_FOR_ONE = 12;

    @TempDir
    Path directory;

    private HintIO io;
    private ParallelFile file;
    private ParallelFile closed;

    @BeforeEach
    void open() {
        io = HintIO.builder().settings(Fixtures.settings()).build();
        file = Rig.open(io, directory.resolve("data"), READ_WRITE.and(CREATE), CHUNKED);
        file.setSize(100 * CHUNK).block();
        closed = Rig.open(io, directory.resolve("data"), READ_WRITE);
        closed.close().block();
    }

    @AfterEach
    void close() {
        Rig.outcomeOf(io.closeAsync().toFuture());
    }

    @Test
    void stream() throws Exception {
        ParallelFile zeros = endless();
        assertThat(verify(Long.MAX_VALUE - 1, n -> zeros.stream(0, bytesOf(n)), closed.stream()))
                .hasSize(RULES_FOR_MANY);
    }

    @Test
    void scanInsideWithFile() throws Exception {
        endless();
        LongFunction<Publisher<?>> scan = n -> io.withFileMany(
                "/dev/zero", READ, Info.of(CHUNKED), zeros -> zeros.scan(0, bytesOf(n), ByteBuffer::remaining));
        assertThat(verify(Long.MAX_VALUE - 1, scan, io.withFileMany("", READ, Info.empty(), ParallelFile::stream)))
                .hasSize(RULES_FOR_MANY);
    }

    @Test
    void read() throws Exception {
        verifySingle(target -> Mono.defer(() -> target.read(0, ByteBuffer.allocate(1))));
    }

    @Test
    void writeOfAView() throws Exception {
        verifySingle(target -> Mono.defer(() -> target.write(View.strided(0, 1, 2), ByteBuffer.allocate(4))));
    }

    @Test
    void writeOfAStream() throws Exception {
        verifySingle(target -> target.write(Flux.just(ByteBuffer.allocate(1))));
    }

    @Test
    void openByHand() throws Exception {
        String path = directory.resolve("data").toString();
        assertThat(verify(
                        1,
                        n -> n == 0 ? io.withFile(path, READ, ParallelFile::settled) : io.open(path, READ),
                        io.open("", READ)))
                .hasSize(RULES_FOR_ONE);
    }

    @Test
    void theSubscriberOfAWrittenStream() throws Exception {
        SubscriberBlackboxVerification<ByteBuffer> rules = new SubscriberBlackboxVerification<>(environment()) {
            @Override
            public Subscriber<ByteBuffer> createSubscriber() {
                CompletableFuture<Subscriber<? super ByteBuffer>> subscriber = new CompletableFuture<>();
                file.write(0, subscriber::complete).onErrorComplete().subscribe();
                @SuppressWarnings("unchecked") // it takes ByteBuffers
                Subscriber<ByteBuffer> writer = (Subscriber<ByteBuffer>) Rig.await(subscriber);
                return writer;
            }

            @Override
            public ByteBuffer createElement(int element) {
                return ByteBuffer.allocate(1);
            }
        };

        rules.startPublisherExecutorService();
        try {
            assertThat(passed(rules, rules::setUp)).hasSize(11);
        } finally {
            rules.shutdownPublisherExecutorService();
        }
    }

    private ParallelFile endless() {
        Machine.requireLinux();
        return Rig.open(io, Path.of("/dev/zero"), READ, CHUNKED);
    }

    private static long bytesOf(long elements) {
        return Math.min(elements, Long.MAX_VALUE / CHUNK) * CHUNK;
    }

    private void verifySingle(Function<ParallelFile, Mono<?>> operation) throws Exception {
        assertThat(verify(1, n -> n == 0 ? file.sync() : operation.apply(file), operation.apply(closed)))
                .hasSize(RULES_FOR_ONE);
    }

    @SuppressWarnings("unchecked") // the rules only count and compare the elements
    private static List<String> verify(long maxElements, LongFunction<Publisher<?>> ofLength, Publisher<?> failing)
            throws Exception {
        PublisherVerification<Object> rules = new PublisherVerification<>(environment(), 1000) {
            @Override
            public Publisher<Object> createPublisher(long elements) {
                return (Publisher<Object>) ofLength.apply(elements);
            }

            @Override
            public Publisher<Object> createFailedPublisher() {
                // The TCK expects the error unasked, and hintio starts no work before the first request.
                return Flux.<Object>from(failing).ignoreElements();
            }

            @Override
            public long maxElementsFromPublisher() {
                return maxElements;
            }
        };
        return passed(rules, rules::setUp);
    }

    private static TestEnvironment environment() {
        return new TestEnvironment(Eventually.PATIENCE.toMillis(), 10, 10);
    }

    /** The names of the rules that were tested. One that fails is thrown. */
    private static List<String> passed(Object rules, SetUp setUp) throws Exception {
        List<String> passed = new ArrayList<>();
        List<Method> methods = Arrays.stream(rules.getClass().getMethods())
                .filter(method -> method.getName().matches("(required|stochastic|optional)_.*"))
                .sorted(Comparator.comparing(Method::getName))
                .toList();
        for (Method rule : methods) {
            setUp.run();
            try {
                rule.invoke(rules);
                passed.add(rule.getName());
            } catch (InvocationTargetException thrown) {
                if (!(thrown.getCause() instanceof SkipException)) {
                    throw new AssertionError(rule.getName(), thrown.getCause());
                }
            }
        }
        return passed;
    }

    private interface SetUp {
        void run() throws Exception;
    }
}
