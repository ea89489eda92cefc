package io.hintio.promises;

import static org.assertj.core.api.Assertions.assertThat;

import io.hintio.HintIO;
import io.hintio.core.Errno;
import io.hintio.core.Mode;
import io.hintio.testing.ChildJvm;
import io.hintio.testing.Fixtures;
import io.hintio.testing.German;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** An error has its errno in any language, whatever the driver. */
class OtherLocaleTest {
    @TempDir
    static Path locales;

    @TempDir
    Path directory;

    @BeforeAll
    static void compileGerman() {
        German.compileInto(locales);
    }

    @Test
    void namesOpensAndTransfersGiveTheirErrnosInGerman() throws IOException {
        Files.createFile(directory.resolve("file"));
        Files.createDirectories(directory.resolve("full/entry"));
        Files.createDirectory(directory.resolve("empty"));
        Files.createSymbolicLink(directory.resolve("loop"), Path.of("loop"));

        String out = ChildJvm.of(Failing.class)
                .args("posix", "nio")
                .directory(directory)
                .env("LOCPATH", locales.toString())
                .env("LC_ALL", German.LOCALE)
                .env("LANGUAGE", "de")
                .run()
                .succeeded()
                .out();

        String errnos =
                "[ENOTDIR, ENOTDIR, ENOTEMPTY, EPERM, ENOTEMPTY, ENOTDIR, ELOOP, ENAMETOOLONG, ENOTDIR, ELOOP, EISDIR, ENOSPC]";
        assertThat(out.lines()).containsExactly("Ist kein Verzeichnis", errnos, errnos);
    }

    /** Prints the JDK's words for one failure, and then hintio's errnos on each driver. */
    static final class Failing {
        public static void main(String[] drivers) throws IOException {
            try {
                Files.createDirectory(Path.of("file/below"));
            } catch (FileSystemException translated) {
                System.out.println(translated.getReason());
            }
            for (String driver : drivers) {
                try (HintIO io = HintIO.builder()
                        .settings(Fixtures.settings("HINTIO_DRIVERS", driver))
                        .build()) {
                    System.out.println(Stream.of(
                                    io.stat("file/below"),
                                    io.createDirectories("file/below/deeper"),
                                    io.rename("empty", "full"),
                                    io.createLink("link", "full"),
                                    io.deleteDirectory("full"),
                                    io.list("file"),
                                    io.stat("loop"),
                                    io.stat("x".repeat(300)),
                                    io.open("file/below", Mode.READ),
                                    io.open("loop", Mode.READ),
                                    io.open("empty", Mode.WRITE),
                                    io.withFile("/dev/full", Mode.WRITE, full -> full.write(0, ByteBuffer.allocate(1))))
                            .map(call -> Fixtures.failureOf(call)
                                    .errno()
                                    .map(Errno::name)
                                    .orElse("no errno"))
                            .toList());
                }
            }
        }
    }
}
