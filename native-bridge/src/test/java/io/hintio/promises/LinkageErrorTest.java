package io.hintio.promises;

import static io.hintio.core.Mode.CREATE;
import static io.hintio.core.Mode.READ;
import static io.hintio.core.Mode.READ_WRITE;
import static io.hintio.core.Mode.REPLACE;
import static io.hintio.core.Mode.WRITE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import io.hintio.HintIO;
import io.hintio.core.HintIOException;
import io.hintio.core.Info;
import io.hintio.core.Modes;
import io.hintio.spi.Backend;
import io.hintio.spi.Completion;
import io.hintio.spi.Driver;
import io.hintio.spi.DriverFile;
import io.hintio.spi.Namespace;
import io.hintio.testing.Eventually;
import io.hintio.testing.Fixtures;
import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.ServiceLoader;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import reactor.core.publisher.Mono;

/**
 * A driver whose jars do not fit each other throws a linkage error from wherever it first meets the gap. Reactor
 * signals no such error by itself, so each call across the driver seam throws one in turn.
 */
class LinkageErrorTest {
    private static final List<Class<?>> SEAM =
            List.of(Backend.class, Backend.Offer.class, DriverFile.class, Namespace.class);

    /** These free what the real driver holds, so the error follows them and nothing leaks. */
    private static final Set<String> FREEING = Set.of("close", "release");

    private final AtomicInteger callsBeforeError = new AtomicInteger(-1);
    private final Set<Object> unclosed = ConcurrentHashMap.newKeySet();
    private volatile String thrownBy = "";

    @ParameterizedTest
    @ValueSource(strings = {"uring", "posix", "nio"})
    void anOpenEndsWhicheverCallThrows(String name, @TempDir Path directory) throws IOException {
        Rig.require(name);
        Path path = Files.write(directory.resolve("data"), new byte[1]);
        for (Modes mode : List.of(READ, READ_WRITE.and(CREATE), WRITE.and(REPLACE))) {
            int calls = 0;
            do {
                thrownBy = "";
                HintIO io = HintIO.builder()
                        .component((Driver) unlinked(driver(name), Driver.class))
                        .settings(Fixtures.settings("HINTIO_DRIVERS", name))
                        .build();
                callsBeforeError.set(calls++);
                Info advice = Info.of("access_style", "sequential");
                awaitEnd(mode, io.withFile(path, mode, advice, file -> file.read(0, ByteBuffer.allocate(1))));
                callsBeforeError.set(-1);
                closeWhatTheOpenLost();
                awaitEnd(mode, io.closeAsync());
            } while (!thrownBy.isEmpty());
            assertThat(calls).as("calls across the seam").isGreaterThan(3);
        }
    }

    private static Driver driver(String name) {
        return ServiceLoader.load(Driver.class).stream()
                .map(ServiceLoader.Provider::get)
                .filter(driver -> driver.name().equals(name))
                .findFirst()
                .orElseThrow();
    }

    private void awaitEnd(Modes mode, Mono<?> work) {
        CompletableFuture<Void> ended = new CompletableFuture<>();
        work.subscribe(null, failure -> ended.complete(null), () -> ended.complete(null));
        assertThatCode(() -> ended.get(Eventually.PATIENCE.toSeconds(), TimeUnit.SECONDS))
                .as(() -> "mode " + mode + " after an error in " + thrownBy)
                .doesNotThrowAnyException();
    }

    /** A file that cannot even tell its kind is given up, and its descriptor with it. */
    private void closeWhatTheOpenLost() {
        for (Object lost : List.copyOf(unclosed)) {
            CompletableFuture<Void> closed = new CompletableFuture<>();
            unclosed.remove(lost);
            ((DriverFile) lost).close(new Completion() {
                @Override
                public void succeed(long result) {
                    closed.complete(null);
                }

                @Override
                public void fail(HintIOException failure) {
                    closed.completeExceptionally(failure);
                }
            });
            closed.join();
        }
    }

    private Object unlinked(Object real, Class<?> type) {
        return Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, (proxy, method, arguments) -> {
            boolean fails = method.getDeclaringClass() != Object.class && callsBeforeError.getAndDecrement() == 0;
            Object result = null;
            if (method.getName().equals("close")) {
                unclosed.remove(real);
            }
            try {
                if (!fails || FREEING.contains(method.getName())) {
                    result = method.invoke(real, arguments);
                }
            } catch (InvocationTargetException own) {
                throw own.getCause();
            }
            if (fails) {
                thrownBy = type.getSimpleName() + "." + method.getName();
                throw new NoSuchMethodError(thrownBy);
            }
            return wrapped(result);
        });
    }

    private Object wrapped(Object result) {
        if (result instanceof CompletionStage<?> later) {
            return later.thenApply(this::wrapped);
        }
        if (result instanceof DriverFile) {
            unclosed.add(result);
        }
        return SEAM.stream()
                .filter(type -> type.isInstance(result))
                .findFirst()
                .map(type -> unlinked(result, type))
                .orElse(result);
    }
}
