package io.hintio;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.hintio.core.HintIOException;
import io.hintio.core.Info;
import io.hintio.core.Mode;
import io.hintio.group.Group;
import io.hintio.testing.ChildJvm;
import io.hintio.testing.Machine;
import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/**
 * Copies, seals and tombstones that release 0.1.0 wrote keep their meaning. Never write the fixtures anew.
 *
 * <p>A copy is filed under its owner device's absolute path. The devices were named through {@code /proc/self/cwd}, so
 * a child JVM finds them under that path in any directory.
 */
class ReleasedFormatsTest {
    private static final String LONG_NAME = "a name with spaces that is longer than the stem of a key";

    @TempDir
    Path root;

    @BeforeEach
    void unpackDevices() throws IOException, URISyntaxException {
        Machine.requireLinux();
        Path fixtures = Path.of(getClass().getResource("release-0.1.0").toURI());
        try (Stream<Path> files = Files.walk(fixtures)) {
            for (Path file : files.skip(1).toList()) {
                Files.copy(file, root.resolve(fixtures.relativize(file)));
            }
        }
    }

    @Test
    void aLostDriveIsRestoredFromTheCopiesThatAreNotSuperseded() throws IOException {
        lose("own");

        assertThat(read("ckpt/current", LONG_NAME, "open", "past"))
                .containsExactly("closed with a copy", "under a long name", "synced", "NO_SUCH_FILE");
        // The copy records the mode 0640, but not which group that admitted.
        assertThat(Files.getPosixFilePermissions(root.resolve("own/ckpt/current")))
                .isEqualTo(PosixFilePermissions.fromString("rw-------"));
    }

    @Test
    void aSealExposesDamageOnlyInAFileThatWasClosedWithACopy() throws IOException {
        Files.writeString(root.resolve("own/ckpt/current"), "closed with a cold");

        assertThat(read("ckpt/current", "open", "past"))
                .containsExactly("closed with a copy", "synced and more", "rewritten without a copy");
    }

    @Test
    void aSealCondemnsACopyThatThePartnerTakesForCurrent() throws IOException {
        Files.delete(root.resolve("own/past-unknown-to-partner"));

        assertThat(read("past-unknown-to-partner")).containsExactly("NO_SUCH_FILE");
    }

    @Test
    void aTombstoneKeepsADeletedFileFromComingBack() {
        assertThat(read("deleted")).containsExactly("NO_SUCH_FILE");
    }

    @Test
    void withoutItsTombstoneThatFileWouldComeBack() throws IOException {
        lose("own");

        assertThat(read("deleted")).containsExactly("outdated");
    }

    @Test
    void aCopyOnAnotherHostIsRestoredThroughTheGroup() throws IOException {
        lose("far");

        assertThat(run(GroupReader.class, "hosts.map")).containsExactly("of rank 0", "of rank 1");
    }

    private void lose(String device) throws IOException {
        Files.move(root.resolve(device), root.resolve("lost"));
        Files.createDirectory(root.resolve(device));
    }

    /** Each file's text, or the class of its error. */
    private List<String> read(String... names) {
        return run(Reader.class, "pairs.map", names);
    }

    private List<String> run(Class<?> program, String pairs, String... arguments) {
        return ChildJvm.of(program)
                .args((Object[]) arguments)
                .directory(root)
                .env("HINTIO_HOSTNAME", "alpha")
                .env("HINTIO_LOCAL_DEVICES", root.resolve("local.map").toString())
                .env("HINTIO_REMOTE_DEVICES", root.resolve(pairs).toString())
                .run()
                .succeeded()
                .out()
                .lines()
                .toList();
    }

    static final class Reader {
        static final Info COPY = Info.of("hintio_partner_copy", "enable");

        public static void main(String[] names) {
            try (HintIO io = HintIO.create()) {
                for (String name : names) {
                    System.out.println(io.withFile("local:" + name, Mode.READ, COPY, Reader::text)
                            .onErrorResume(
                                    HintIOException.class,
                                    failure -> Mono.just(failure.errorClass().name()))
                            .block());
                }
            }
        }

        static Mono<String> text(ParallelFile file) {
            return file.scan(buffer -> UTF_8.decode(buffer).toString()).reduce(String::concat);
        }
    }

    static final class GroupReader {
        public static void main(String[] none) {
            try (HintIO io = HintIO.create()) {
                Flux.fromIterable(Group.inProcess(List.of("alpha", "beta")))
                        .flatMapSequential(group ->
                                io.withFile(group, "local:rank" + group.rank(), Mode.READ, Reader.COPY, Reader::text))
                        .doOnNext(System.out::println)
                        .blockLast();
            }
        }
    }
}
