package io.hintio.provider.internal;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.hintio.HintIO;
import io.hintio.provider.HintPaths;
import io.hintio.testing.Child;
import io.hintio.testing.ChildJvm;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.lang.reflect.Method;
import java.net.URI;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import javax.xml.parsers.DocumentBuilderFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The scheme's own {@code HintIO} lives as long as its JVM, so the tests that start it have a JVM of their own. */
class SchemeTest {
    @TempDir
    Path directory;

    @Test
    void aUriReachesTheFileUnderTheSitesHintsAndAnUnclosedStreamIsWrittenAtExit() throws IOException {
        Path hints = Files.writeString(directory.resolve("site.hints"), "file_perm 0600\nhintio_buffering enable\n");

        ChildJvm.of(User.class)
                .args("hintio://" + directory.toUri().getRawPath())
                .env("ROMIO_HINTS", hints.toString())
                .run()
                .succeeded();

        assertThat(directory.resolve("moved")).hasContent("text");
        assertThat(directory.resolve("unclosed")).hasContent("x");
        assertThat(Files.getPosixFilePermissions(directory.resolve("moved")))
                .isEqualTo(PosixFilePermissions.fromString("rw-------"));
    }

    static final class User {
        public static void main(String[] args) throws IOException {
            Path directory = Path.of(URI.create(args[0]));
            Path file = Files.writeString(directory.resolve("a b%"), "text");
            assertThat(file.toUri()).hasToString(args[0] + "a%20b%25");
            assertThat(Path.of(file.toUri())).isEqualTo(file);
            assertThat(FileSystems.getFileSystem(URI.create("hintio:///"))).isSameAs(file.getFileSystem());
            try (HintIO io = HintIO.create()) {
                Files.move(file, HintPaths.wrap(directory.resolve("moved"), io), ATOMIC_MOVE);
            }
            OutputStream unclosed = Files.newOutputStream(directory.resolve("unclosed"));
            unclosed.write('x');
        }
    }

    @Test
    void aPathsUrlServesClassLoadersAndParsers() throws Exception {
        Files.writeString(directory.resolve("a b.xml"), "<!DOCTYPE a SYSTEM 'a.dtd'><a>&text;</a>");
        Files.writeString(directory.resolve("a.dtd"), "<!ENTITY text 'from the neighbour'>");
        try (FileSystem jar = FileSystems.newFileSystem(directory.resolve("a.jar"), Map.of("create", "true"))) {
            Files.writeString(jar.getPath("inside"), "packed");
        }
        try (HintIO io = HintIO.create()) {
            Path root = HintPaths.wrap(directory, io);
            URL[] urls = {root.toUri().toURL(), root.resolve("a.jar").toUri().toURL()};
            try (URLClassLoader loader = new URLClassLoader(urls, null)) {
                assertThat(loader.getResourceAsStream("inside")).hasContent("packed");
                assertThat(loader.getResource("a b.xml")).hasProtocol("hintio");
                assertThat(loader.getResource("missing")).isNull();
            }
            assertThat(DocumentBuilderFactory.newInstance()
                            .newDocumentBuilder()
                            .parse(root.resolve("a b.xml").toUri().toString())
                            .getDocumentElement()
                            .getTextContent())
                    .isEqualTo("from the neighbour");
        }
    }

    @Test
    void aPathHasAFileUriWhereTheJdkCannotFindTheScheme(@TempDir Path classes) throws IOException {
        String name = Host.class.getName().replace('.', '/') + ".class";
        Files.createDirectories(classes.resolve(name).getParent());
        try (InputStream code = Host.class.getResourceAsStream("/" + name)) {
            Files.copy(code, classes.resolve(name));
        }

        Child.Result result = ChildJvm.of(Host.class)
                .classPath(classes.toString())
                .args(System.getProperty("java.class.path"), Guest.class.getName(), directory)
                .run();

        assertThat(result.succeeded().out()).isEqualTo(directory.toUri() + "\n");
    }

    /** Runs a main class in a class loader of its own, as an application server does. */
    static final class Host {
        public static void main(String[] args) throws Exception {
            List<URL> urls = new ArrayList<>();
            for (String entry : args[0].split(":", -1)) {
                urls.add(Path.of(entry).toUri().toURL());
            }
            try (URLClassLoader loader =
                    new URLClassLoader(urls.toArray(URL[]::new), ClassLoader.getPlatformClassLoader())) {
                Thread.currentThread().setContextClassLoader(loader);
                Method run = loader.loadClass(args[1]).getDeclaredMethod("run", String.class);
                run.setAccessible(true);
                run.invoke(null, args[2]);
            }
        }
    }

    static final class Guest {
        static void run(String directory) {
            try (HintIO io = HintIO.create()) {
                System.out.println(HintPaths.wrap(Path.of(directory), io).toUri());
            }
        }
    }

    @Test
    void aWrongSettingFailsTheFirstPathAndNamesTheVariable() {
        Child.Result result = ChildJvm.of(User.class)
                .args("hintio://" + directory.toUri().getRawPath())
                .env("HINTIO_THREADS", "many")
                .run();

        assertThat(result.exitCode()).isNotZero();
        assertThat(result.err()).contains("HINTIO_THREADS", "Path.of");
    }

    @Test
    void aProgramThatNeverUsesTheSchemeLoadsOneClass() {
        String log = ChildJvm.of(Stranger.class)
                .options("-Xlog:class+load")
                .args(directory.resolve("a.zip"))
                .run()
                .succeeded()
                .out();

        assertThat(log.lines()
                        .filter(line -> line.contains("source: file:"))
                        .map(line -> line.replaceAll(".*] | source.*", "")))
                .containsExactly(Stranger.class.getName(), HintFileSystemProvider.class.getName());
    }

    static final class Stranger {
        public static void main(String[] args) throws IOException {
            FileSystems.newFileSystem(Path.of(args[0]), Map.of("create", "true"))
                    .close();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"hintio://data/x", "hintio:x", "hintio:///x?y", "hintio:///x#y"})
    void aUriWithMoreOrLessThanAnAbsolutePathIsRefused(String uri) {
        assertThatThrownBy(() -> Path.of(URI.create(uri)))
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContainingAll(uri, "hintio:///absolute/path");
    }

    @Test
    void aUriKeepsEveryByteOfAName() {
        Map.of(
                        "hintio:/%FF%0A",
                        "hintio:///%FF%0A",
                        "HINTIO:///e\u0301",
                        "hintio:///e%CC%81",
                        "hintio:///a/../nfs:b",
                        "hintio:///a/../nfs:b")
                .forEach((given, spelled) ->
                        assertThat(Uris.of(Uris.toPlainPath(URI.create(given)))).hasToString(spelled));
    }
}
