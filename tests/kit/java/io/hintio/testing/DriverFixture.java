package io.hintio.testing;

import static org.assertj.core.api.Assertions.assertThat;

import io.hintio.HintIO;
import io.hintio.ParallelFile;
import io.hintio.core.Hints;
import io.hintio.core.Info;
import io.hintio.core.Modes;
import io.hintio.core.Settings;
import io.hintio.core.Stats;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;
import reactor.core.publisher.Mono;

/** A fresh {@link HintIO} on one driver, which must hold nothing when the test ends. */
abstract class DriverFixture {
    /** The test's directory, as the JDK reaches it to prepare files and to check them. */
    @TempDir
    protected Path directory;

    /** The same directory, as hintio is given it. */
    Path named;

    protected HintIO io;
    private final List<ParallelFile> opened = new ArrayList<>();

    /** The driver's name. */
    protected abstract String driver();

    protected HintIO.Builder builder() {
        return HintIO.builder();
    }

    /** The settings, which allow only this driver. */
    protected Settings settings() {
        return Fixtures.onDriver(driver());
    }

    /** Where the test's files go. The JDK must be able to reach it, as through another client's mount. */
    protected Path place(Path temporary) {
        return temporary;
    }

    /** What hintio calls that place. For storage without a mount, it starts with the prefix. */
    protected Path nameOf(Path place) {
        return place;
    }

    @BeforeEach
    void start() {
        directory = place(directory);
        named = nameOf(directory);
        io = builder().settings(settings()).build();
        Mono<String> available = io.hints(named, Info.empty())
                .map(Hints::driver)
                .onErrorResume(failure -> Mono.just(failure.getMessage()));
        String answer = available.block();
        Machine.require(answer.equals(driver()), "the " + driver() + " driver (" + answer + ")");
    }

    @AfterEach
    void leavesNothingBehind() {
        if (io == null) {
            return;
        }
        opened.forEach(file -> file.close().onErrorComplete().block());
        io.close();
        Stats stats = io.stats();
        assertThat(List.of(stats.openFiles(), stats.pendingOperations(), stats.lentBufferBytes()))
                .containsOnly(0L);
    }

    protected String path(String name) {
        return at(name).toString();
    }

    /** The name for hintio. */
    protected Path at(String name) {
        return named.resolve(name);
    }

    /** The name for the JDK. */
    protected Path seen(String name) {
        return directory.resolve(name);
    }

    /** The name as the absolute target of a link that hintio will meet, which has no prefix. */
    protected Path linkTarget(String name) {
        Path path = at(name);
        return path.isAbsolute() ? path : Path.of("/").resolve(path.subpath(1, path.getNameCount()));
    }

    protected ParallelFile open(String name, Modes mode, String... hints) {
        ParallelFile file = io.open(path(name), mode, Info.of(hints)).block();
        opened.add(file);
        return file;
    }

    protected byte[] given(String name, int length) throws IOException {
        byte[] bytes = Fixtures.randomBytes(length, length);
        Files.write(directory.resolve(name), bytes);
        return bytes;
    }

    protected byte[] content(String name) throws IOException {
        return Files.readAllBytes(directory.resolve(name));
    }

    protected List<String> names() throws IOException {
        try (Stream<Path> entries = Files.list(directory)) {
            return entries.map(entry -> entry.getFileName().toString()).sorted().toList();
        }
    }
}
