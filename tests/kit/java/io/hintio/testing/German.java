package io.hintio.testing;

import java.nio.file.Files;
import java.nio.file.Path;

/** A locale in which the C library, and so the JDK, translates its error messages. */
public final class German {
    public static final String LOCALE = "de_DE.UTF-8";

    private German() {}

    /** Compiles the locale into a directory for {@code LOCPATH}. Skips the test if the machine cannot. */
    public static void compileInto(Path locales) {
        Machine.requireProgram("localedef");
        Machine.require(
                Files.exists(Path.of("/usr/share/i18n/locales/de_DE"))
                        && Files.exists(Path.of("/usr/share/locale/de/LC_MESSAGES/libc.mo")),
                "the C library's German locale and messages");
        Child.of(
                        "localedef",
                        "-i",
                        "de_DE",
                        "-f",
                        "UTF-8",
                        locales.resolve(LOCALE).toString())
                .run()
                .succeeded();
    }
}
