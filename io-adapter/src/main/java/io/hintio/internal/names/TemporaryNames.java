package io.hintio.internal.names;

import java.nio.file.Path;
import java.util.HexFormat;
import java.util.concurrent.ThreadLocalRandom;

/** Names the temporary files of mode {@code REPLACE}. Each name tells which process writes the file. */
final class TemporaryNames {
    /** Stands for this process. Unlike a process id, it means the same on every host and is never used again. */
    static final String THIS_WRITER = random();

    private static final String INFIX = ".hintio-";
    private static final int DIGITS = 16;

    /** At four bytes a character this leaves room for the suffix within the usual limit of 255 bytes. */
    private static final int MAX_STEM_CHARACTERS = 50;

    private TemporaryNames() {}

    /** A hidden, random name that starts like the target's. */
    static Path beside(Path target) {
        return beside(target, THIS_WRITER);
    }

    /** The same for a file that may be another program's, which must outlast the clean-up after this process. */
    static Path neverSwept(Path target) {
        return beside(target, random());
    }

    /** Leaves out bytes that are no text in this JVM's locale, because the name is sent to other ranks as a string. */
    private static Path beside(Path target, String writer) {
        StringBuilder name = new StringBuilder(".");
        target.getFileName()
                .toString()
                .codePoints()
                .filter(letter -> letter != 0xFFFD)
                .limit(MAX_STEM_CHARACTERS)
                .forEach(name::appendCodePoint);
        return target.resolveSibling(name + INFIX + writer + random());
    }

    static boolean isWrittenBy(String writer, Path file) {
        String name = file.getFileName().toString();
        return name.startsWith(".") && name.startsWith(INFIX + writer, name.length() - 2 * DIGITS - INFIX.length());
    }

    static String random() {
        return HexFormat.of().toHexDigits(ThreadLocalRandom.current().nextLong());
    }
}
