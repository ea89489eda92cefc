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

    /**
     * A hidden, random name that starts like the target's. Bytes that are not valid text in this JVM's locale are left
     * out, because the name is sent to the other ranks as a string.
     */
    static Path beside(Path target) {
        StringBuilder name = new StringBuilder(".");
        target.getFileName()
                .toString()
                .codePoints()
                .filter(letter -> letter != 0xFFFD)
                .limit(MAX_STEM_CHARACTERS)
                .forEach(name::appendCodePoint);
        return target.resolveSibling(name + INFIX + THIS_WRITER + random());
    }

    static boolean isWrittenBy(String writer, Path file) {
        String name = file.getFileName().toString();
        return name.startsWith(".") && name.startsWith(INFIX + writer, name.length() - 2 * DIGITS - INFIX.length());
    }

    static String random() {
        return HexFormat.of().toHexDigits(ThreadLocalRandom.current().nextLong());
    }
}
