package io.hintio;

import static io.hintio.testing.Fixtures.failureOf;
import static org.assertj.core.api.Assertions.assertThat;

import io.hintio.core.Errno;
import io.hintio.core.HintIOException;
import io.hintio.core.Mode;
import io.hintio.internal.nio.NioDriver;
import io.hintio.spi.Backend;
import io.hintio.spi.Capability;
import io.hintio.spi.Driver;
import io.hintio.spi.DriverContext;
import io.hintio.spi.DriverFile;
import io.hintio.spi.Namespace;
import io.hintio.spi.OpenRequest;
import io.hintio.testing.Fixtures;
import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import reactor.core.publisher.Mono;

/** Linux hides most stale handles by repeating the call itself, so a driver stands in for the ones that get through. */
class StaleNameTest {
    private final AtomicInteger staleAnswers = new AtomicInteger();
    private final List<Path> refreshed = new CopyOnWriteArrayList<>();

    @TempDir
    Path directory;

    @ParameterizedTest
    @ValueSource(strings = {"open", "stat"})
    void aStaleNameIsRefreshedAndTriedOnceMore(String kind) throws IOException {
        Path file = Files.write(directory.resolve("a"), new byte[3]);
        try (HintIO io = HintIO.builder()
                .settings(Fixtures.settings())
                .component(new StaleDriver())
                .build()) {
            Mono<Long> size = kind.equals("open")
                    ? io.withFile(file, Mode.READ, opened -> opened.size())
                    : io.stat(file).map(info -> info.size());

            staleAnswers.set(1);
            assertThat(size.block()).isEqualTo(3);
            assertThat(refreshed).contains(file);

            staleAnswers.set(3);
            assertThat(failureOf(size).errno()).contains(Errno.ESTALE);
            assertThat(staleAnswers).hasValue(1);
        }
    }

    private boolean answersStale() {
        return staleAnswers.getAndUpdate(left -> Math.max(0, left - 1)) > 0;
    }

    private final class StaleDriver implements Driver {
        @Override
        public String name() {
            return "stale";
        }

        @Override
        public int priority() {
            return 99;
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
                    if (answersStale()) {
                        throw new HintIOException(Errno.ESTALE);
                    }
                    return nio.open(request);
                }

                @Override
                public Namespace namespace() {
                    return (Namespace) Proxy.newProxyInstance(
                            getClass().getClassLoader(),
                            new Class<?>[] {Namespace.class},
                            (proxy, method, arguments) -> {
                                if (method.getName().equals("refresh")) {
                                    refreshed.add((Path) arguments[0]);
                                } else if (method.getName().equals("stat") && answersStale()) {
                                    throw new HintIOException(Errno.ESTALE);
                                }
                                try {
                                    return method.invoke(context.mountedNames(), arguments);
                                } catch (InvocationTargetException failed) {
                                    throw failed.getCause();
                                }
                            });
                }
            };
        }
    }
}
