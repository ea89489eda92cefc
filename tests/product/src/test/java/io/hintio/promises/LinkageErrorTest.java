package io.hintio.promises;

import static io.hintio.core.Mode.CREATE;
import static io.hintio.core.Mode.READ;
import static io.hintio.core.Mode.READ_WRITE;
import static io.hintio.core.Mode.REPLACE;
import static io.hintio.core.Mode.WRITE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import io.hintio.HintIO;
import io.hintio.core.Info;
import io.hintio.core.Modes;
import io.hintio.spi.Backend;
import io.hintio.spi.Driver;
import io.hintio.spi.DriverFile;
import io.hintio.spi.LoopCalls;
import io.hintio.spi.Namespace;
import io.hintio.testing.Eventually;
import io.hintio.testing.Fixtures;
import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.ServiceLoader;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.Stream;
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
            List.of(Backend.class, LoopCalls.class, DriverFile.class, Namespace.class);

    private final AtomicInteger callsBeforeError = new AtomicInteger(-1);
    private final Set<Object> unclosed = ConcurrentHashMap.newKeySet();
    private final Map<Object, Object> realOf = Collections.synchronizedMap(new IdentityHashMap<>());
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
    private void closeWhatTheOpenLost() throws IOException {
        for (Object lost : List.copyOf(unclosed)) {
            unclosed.remove(lost);
            ((DriverFile) lost).close();
        }
    }

    private Object unlinked(Object real, Class<?> type) {
        Object made = Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, (proxy, method, given) -> {
            boolean fails = method.getDeclaringClass() != Object.class && callsBeforeError.getAndDecrement() == 0;
            // A blocking close frees what the real driver holds, so the error follows it and nothing leaks.
            boolean frees = method.getName().equals("close") && given == null;
            Object result = null;
            if (frees) {
                unclosed.remove(real);
            }
            try {
                if (!fails || frees) {
                    result = method.invoke(real, given == null ? null : forTheRealDriver(method, given));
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
        realOf.put(made, real);
        return made;
    }

    private Object[] forTheRealDriver(Method method, Object[] given) {
        Object[] arguments =
                Stream.of(given).map(it -> realOf.getOrDefault(it, it)).toArray();
        int last = arguments.length - 1;
        if (arguments[last] instanceof LoopCalls.Completion<?> completion) {
            boolean closes = method.getName().equals("close");
            Class<?> type = LoopCalls.Completion.class;
            arguments[last] =
                    Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, (proxy, end, told) -> {
                        if (closes && !end.getName().equals("decline")) {
                            unclosed.remove(arguments[0]);
                        }
                        return end.invoke(completion, told == null ? null : new Object[] {wrapped(told[0])});
                    });
        }
        return arguments;
    }

    private Object wrapped(Object result) {
        if (result instanceof Map<?, ?> byLoop) {
            return byLoop.entrySet().stream()
                    .collect(Collectors.toMap(Map.Entry::getKey, entry -> wrapped(entry.getValue())));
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
