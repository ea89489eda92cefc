package io.hintio.promises;

import static io.hintio.core.Mode.READ;
import static org.assertj.core.api.Assertions.assertThat;

import io.hintio.BlockingFile;
import io.hintio.HintIO;
import io.hintio.core.Info;
import io.hintio.provider.HintPaths;
import io.hintio.testing.ChildJvm;
import java.io.File;
import java.io.IOException;
import java.lang.ref.WeakReference;
import java.lang.reflect.Method;
import java.net.URISyntaxException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A program loads only the classes that its calls need, and can be unloaded after its close. */
class ClassLoadingTest {
    private static final List<String> ASYNCHRONOUS = List.of("reactor.", "io.netty.", "io.vertx.");

    @TempDir
    Path directory;

    @ParameterizedTest
    @ValueSource(classes = {BlockingRead.class, ProviderRead.class})
    void aBlockingReadLoadsNoClassOfReactorNettyOrVertx(Class<?> program) throws IOException {
        Path log = directory.resolve("classes.log");

        String out = ChildJvm.of(program)
                .options("-Xlog:class+load:file=" + log + ":none")
                .args(Files.write(directory.resolve("data"), new byte[100]))
                .run()
                .succeeded()
                .out();

        assertThat(out.strip()).isEqualTo("100");
        assertThat(Files.readAllLines(log))
                .anyMatch(line -> line.startsWith(HintIO.class.getName() + " "))
                .filteredOn(line -> ASYNCHRONOUS.stream().anyMatch(line::startsWith))
                .isEmpty();
    }

    @ParameterizedTest
    @ValueSource(classes = {ProviderRead.class, ReactiveRead.class})
    void aProgramThatHasClosedItsInstanceCanBeUnloaded(Class<?> program) throws IOException, URISyntaxException {
        URL tests = getClass().getProtectionDomain().getCodeSource().getLocation();

        String out = ChildJvm.of(Container.class)
                .classPath(Path.of(tests.toURI()).toString())
                .options("-XX:SoftRefLRUPolicyMSPerMB=0")
                .args(
                        System.getProperty("java.class.path"),
                        program.getName(),
                        Files.write(directory.resolve("data"), new byte[100]))
                .run()
                .succeeded()
                .out();

        assertThat(out.lines()).containsExactly("100", "100", "0 class loaders are left");
    }

    static final class BlockingRead {
        public static void main(String[] args) {
            try (HintIO io = HintIO.create();
                    BlockingFile file = BlockingFile.open(io, Path.of(args[0]), READ, Info.empty())) {
                System.out.println(file.read(0, ByteBuffer.allocate(4096)));
            }
        }
    }

    static final class ProviderRead {
        public static void main(String[] args) throws IOException {
            try (HintIO io = HintIO.create()) {
                System.out.println(Files.readAllBytes(HintPaths.wrap(Path.of(args[0]), io)).length);
            }
        }
    }

    static final class ReactiveRead {
        public static void main(String[] args) {
            try (HintIO io = HintIO.create()) {
                System.out.println(io.withFile(args[0], READ, file -> file.read(0, ByteBuffer.allocate(4096)))
                        .block());
            }
        }
    }

    /** Runs a program twice, each time with all its libraries in a new class loader, as a servlet container does. */
    static final class Container {
        public static void main(String[] args) throws Exception {
            List<WeakReference<ClassLoader>> loaders = List.of(deploy(args), deploy(args));
            long left = loaders.size();
            for (int tries = 0; left > 0 && tries < 300; tries++) {
                System.gc();
                Thread.sleep(100);
                left = loaders.stream().filter(loader -> !loader.refersTo(null)).count();
            }
            System.out.println(left + " class loaders are left");
        }

        private static WeakReference<ClassLoader> deploy(String[] args) throws Exception {
            List<URL> classPath = new ArrayList<>();
            for (String entry : args[0].split(File.pathSeparator, -1)) {
                classPath.add(Path.of(entry).toUri().toURL());
            }
            try (URLClassLoader loader =
                    new URLClassLoader(classPath.toArray(URL[]::new), ClassLoader.getPlatformClassLoader())) {
                Thread.currentThread().setContextClassLoader(loader);
                Method main = loader.loadClass(args[1]).getMethod("main", String[].class);
                main.setAccessible(true);
                main.invoke(null, (Object) new String[] {args[2]});
                return new WeakReference<>(loader);
            } finally {
                Thread.currentThread().setContextClassLoader(ClassLoader.getSystemClassLoader());
            }
        }
    }
}
