package io.hintio.promises;

import static org.assertj.core.api.Assertions.assertThat;

import io.hintio.HintIO;
import io.hintio.core.Errno;
import io.hintio.testing.Child;
import io.hintio.testing.ChildJvm;
import io.hintio.testing.Fixtures;
import io.hintio.testing.Machine;
import java.io.IOException;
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
        Machine.requireProgram("localedef");
        Machine.require(
                Files.exists(Path.of("/usr/share/i18n/locales/de_DE"))
                        && Files.exists(Path.of("/usr/share/locale/de/LC_MESSAGES/libc.mo")),
                "the C library's German locale and messages");
        Child.of("localedef", "-i", "de_DE", "-f", "UTF-8", locales + "/de_DE.UTF-8")
                .run()
                .succeeded();
    }

    @Test
    void callsAboutNamesGiveTheirErrnosInGerman() throws IOException {
        Files.createFile(directory.resolve("file"));
        Files.createDirectories(directory.resolve("full/entry"));
        Files.createDirectory(directory.resolve("empty"));
        Files.createSymbolicLink(directory.resolve("loop"), Path.of("loop"));

        String out = ChildJvm.of(Failing.class)
                .args("posix", "nio")
                .directory(directory)
                .env("LOCPATH", locales.toString())
                .env("LC_ALL", "de_DE.UTF-8")
                .env("LANGUAGE", "de")
                .run()
                .succeeded()
                .out();

        String errnos = "[ENOTDIR, ENOTDIR, ENOTEMPTY, EPERM, ENOTEMPTY, ENOTDIR, ELOOP, ENAMETOOLONG]";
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
                                    io.stat("x".repeat(300)))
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
