package io.hintio.examples;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.platform.engine.discovery.DiscoverySelectors.selectClasspathRoots;

import io.hintio.testing.ChildJvm;
import io.hintio.testing.Slow;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;
import org.junit.platform.launcher.listeners.SummaryGeneratingListener;

/**
 * Programs that follow the last release's manual keep working. Its programs and snippets are fixtures, each inside a
 * JUnit test. They run in a JVM of their own, since they use the working directory and the environment.
 */
@Slow
class ReleasedManualTest {
    private static final Path FIXTURES = Path.of("src/test/resources/released").toAbsolutePath();
    private static final String CLASS_PATH = System.getProperty("java.class.path");

    @TempDir
    Path directory;

    @Test
    void itsProgramsAndSnippetsCompileAndDoWhatItSays() throws IOException {
        Path work = Files.createDirectory(directory.resolve("work"));
        Path classes = directory.resolve("classes");
        List<String> compilation = new ArrayList<>(List.of("-proc:none", "-cp", CLASS_PATH, "-d", classes.toString()));
        long tests = 0;
        for (Path fixture : fixtures()) {
            String text = withPlacesIn(work, Files.readString(fixture));
            Path source = directory.resolve("sources").resolve(FIXTURES.relativize(fixture));
            Files.createDirectories(source.getParent());
            compilation.add(Files.writeString(source, text).toString());
            tests += text.lines().filter(line -> line.strip().equals("@Test")).count();
        }
        ByteArrayOutputStream errors = new ByteArrayOutputStream();
        int exitCode =
                ToolProvider.getSystemJavaCompiler().run(null, errors, errors, compilation.toArray(String[]::new));
        assertThat(exitCode).as("%s", errors).isZero();

        assertThat(tests).isPositive();
        assertThat(run(classes, work)).isEqualTo(tests + " passed\n");
    }

    private static List<Path> fixtures() throws IOException {
        try (Stream<Path> files = Files.walk(FIXTURES)) {
            return files.filter(file -> file.toString().endsWith(".java")).toList();
        }
    }

    /** The manual names places that a test cannot count on. */
    private static String withPlacesIn(Path work, String source) {
        return source.replace("/scratch/", work + "/")
                .replace("/opt/myapp/", work + "/")
                .replace("cephfs:/", work + "/");
    }

    private String run(Path classes, Path work) throws IOException {
        Path device = Files.createDirectory(directory.resolve("a"));
        Path partner = Files.createDirectory(directory.resolve("b"));
        Path local = Files.writeString(directory.resolve("local.map"), "*:* " + device + "\n");
        Path pairs = Files.writeString(directory.resolve("pairs.map"), "*:" + device + " *:" + partner + "\n");
        return ChildJvm.of(Runner.class)
                // The fixtures come first, because today's examples have the same names.
                .classPath(classes + File.pathSeparator + CLASS_PATH)
                // A snippet holds a matrix of 400 MB. The provider's own instance is never closed, which is no leak.
                .options("-Xmx1g", "-Djunit.jupiter.extensions.autodetection.enabled=false")
                .args(classes)
                .directory(work)
                .env("ROMIO_HINTS", FIXTURES.resolve("examples/site.hints").toString())
                .env("HINTIO_LOCAL_DEVICES", local.toString())
                .env("HINTIO_REMOTE_DEVICES", pairs.toString())
                .env("HINTIO_GROUP_ADDRESS", "127.0.0.1")
                .env("HINTIO_THREADS", "9")
                .env("MYAPP_HINTIO_THREADS", "7")
                .deadline(Duration.ofMinutes(4))
                .run()
                .succeeded()
                .out();
    }

    /** Runs the tests in a directory of classes, and prints their failures and how many passed. */
    static final class Runner {
        public static void main(String[] args) {
            SummaryGeneratingListener listener = new SummaryGeneratingListener();
            LauncherFactory.create()
                    .execute(
                            LauncherDiscoveryRequestBuilder.request()
                                    .selectors(selectClasspathRoots(Set.of(Path.of(args[0]))))
                                    .build(),
                            listener);
            listener.getSummary().printFailuresTo(new PrintWriter(System.out, true), 12);
            System.out.println(listener.getSummary().getTestsSucceededCount() + " passed");
        }
    }
}
