package io.hintio;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.hintio.core.Info;
import io.hintio.core.Mode;
import io.hintio.core.Stats;
import io.hintio.internal.nio.NioDriver;
import io.hintio.spi.Backend;
import io.hintio.spi.Capability;
import io.hintio.spi.Driver;
import io.hintio.spi.DriverContext;
import io.hintio.spi.DriverFile;
import io.hintio.spi.FileSystemType;
import io.hintio.spi.Namespace;
import io.hintio.spi.OpenRequest;
import io.hintio.spi.Volume;
import io.hintio.testing.Fixtures;
import java.io.IOException;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A file system that only its own driver reaches. Here that driver keeps the files under a directory of the test. */
class UnmountedFileSystemTest {
    private final List<OpenRequest> requests = new CopyOnWriteArrayList<>();

    @TempDir
    Path store;

    @Test
    void itsDriverGetsTheNameAndTheHintsAndTheKernelsPathIsLeftAlone(@TempDir Path decoy) {
        String name = "vault:" + decoy + "/sub/a";
        try (HintIO io = HintIO.builder()
                .settings(Fixtures.settings())
                .component(new Vault())
                .component(new VaultDriver())
                .build()) {
            io.createDirectories("vault:" + decoy + "/sub")
                    .then(io.withFile(
                            name,
                            Mode.WRITE.and(Mode.REPLACE),
                            Info.of("vault_pool", "fast"),
                            file -> file.write(0, ByteBuffer.allocate(3)).then(file.sync())))
                    .block();

            assertThat(io.stat(name).block().size()).isEqualTo(3);
            assertThat(io.hints(name).block().driver()).isEqualTo("vault");
            assertThat(io.stats().mounts())
                    .filteredOn(mount -> mount.nameCalls().get("open") > 0)
                    .extracting(Stats.Mount::point)
                    .containsExactly("vault:");
        }
        assertThat(requests)
                .singleElement()
                .satisfies(
                        request -> assertThat(request.hints().get("vault_pool")).contains("fast"));
        assertThat(stored(decoy.resolve("sub/a"))).hasSize(3);
        assertThat(decoy).isEmptyDirectory();
    }

    @Test
    void itsDriverNeverGetsAMountedFile(@TempDir Path mounted) {
        try (HintIO io = HintIO.builder()
                .settings(Fixtures.settings())
                .component(new Vault())
                .component(new VaultDriver())
                .build()) {
            assertThatThrownBy(() -> io.open(
                                    mounted.resolve("a"),
                                    Mode.WRITE.and(Mode.CREATE),
                                    Info.of("hintio_driver", "vault"))
                            .block())
                    .hasMessageContaining("serves only names that start with vault:");
        }
        assertThat(requests).isEmpty();
    }

    private Path stored(Path path) {
        return Path.of(store + path.toString());
    }

    private static final class Vault implements FileSystemType {
        @Override
        public String name() {
            return "vault";
        }

        @Override
        public int priority() {
            return 0;
        }

        @Override
        public boolean recognises(Volume volume) {
            return false;
        }

        @Override
        public Optional<String> onlyDriver() {
            return Optional.of("vault");
        }
    }

    private final class VaultDriver implements Driver {
        @Override
        public String name() {
            return "vault";
        }

        @Override
        public int priority() {
            return 0;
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
                    requests.add(request);
                    return nio.open(new OpenRequest(
                            stored(request.path()),
                            request.flags(),
                            request.permissions(),
                            request.volume(),
                            request.hints()));
                }

                @Override
                public Namespace namespace() {
                    return (Namespace) Proxy.newProxyInstance(
                            getClass().getClassLoader(),
                            new Class<?>[] {Namespace.class},
                            (proxy, method, arguments) -> {
                                if (method.getName().equals("reach")) {
                                    return InvocationHandler.invokeDefault(proxy, method, arguments);
                                }
                                try {
                                    return method.invoke(
                                            context.mountedNames(),
                                            Stream.of(arguments)
                                                    .map(it -> it instanceof Path path ? stored(path) : it)
                                                    .toArray());
                                } catch (InvocationTargetException failed) {
                                    throw failed.getCause();
                                }
                            });
                }
            };
        }
    }
}
