package io.hintio.testing;

import static org.assertj.core.api.Assertions.assertThat;

import io.hintio.HintIO;
import io.hintio.ParallelFile;
import io.hintio.core.Hints;
import io.hintio.core.Info;
import io.hintio.core.Modes;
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
    @TempDir
    protected Path directory;

    protected HintIO io;
    private final List<ParallelFile> opened = new ArrayList<>();

    /** The driver's name. */
    protected abstract String driver();

    protected HintIO.Builder builder() {
        return HintIO.builder();
    }

    /** Where the test's files go. */
    protected Path place(Path temporary) {
        return temporary;
    }

    @BeforeEach
    void start() {
        directory = place(directory);
        io = builder().settings(Fixtures.onDriver(driver())).build();
        Mono<String> available = io.hints(directory.toString(), Info.empty())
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
        return directory.resolve(name).toString();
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
