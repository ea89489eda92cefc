package io.hintio.bridge.internal.cephfs;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.hintio.core.ErrorClass;
import io.hintio.core.HintIOException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A file of Ceph's configuration, as hintio reads it ahead of the library. Its methods block.
 *
 * @param content one character for each byte; empty for a pipe, which can be read only once
 */
record ConfigurationFile(String name, String content) {
    private static final int MAX_BYTES = 16 << 20;

    /** The first of the listed files that can be read, which is the one that the library takes. */
    static Optional<ConfigurationFile> firstOf(String names) {
        return Stream.of(names.split("[;,= \\t]+"))
                .flatMap(name -> read(name).stream())
                .findFirst();
    }

    static Optional<ConfigurationFile> read(String name) {
        Path path = Path.of(name);
        if (name.isEmpty() || !Files.isReadable(path) || Files.isDirectory(path)) {
            return Optional.empty();
        }
        if (!Files.isRegularFile(path)) {
            return Optional.of(new ConfigurationFile(name, ""));
        }
        try (InputStream in = Files.newInputStream(path)) {
            return Optional.of(new ConfigurationFile(name, new String(in.readNBytes(MAX_BYTES), ISO_8859_1)));
        } catch (IOException unreadable) {
            return Optional.empty();
        }
    }

    /** Throws if the file has a byte that is not ASCII outside a comment. The library would abort the process on it. */
    void requireAscii() {
        List<String> lines = content.lines().toList();
        for (int i = 0; i < lines.size(); i++) {
            // This cuts off the line's comment, which may hold any byte. A # or ; inside quotes does not start a
            // comment. One that follows a backslash might not either, so it is not taken for one.
            String setting =
                    lines.get(i).replaceFirst("(?s)^((?:[^;#\"'\\\\]|\"[^\"\\\\]*+\"|'[^'\\\\]*+')*+)[;#].*", "$1");
            if (setting.chars().anyMatch(letter -> letter > 0x7F)) {
                throw failure(
                        content.startsWith("\u00EF\u00BB\u00BF")
                                ? "it starts with a byte order mark"
                                : "line " + (i + 1) + " has a character that is not ASCII");
            }
        }
    }

    /** Some versions of Ceph refuse such a file, without saying why. */
    boolean lacksLastLineEnd() {
        return !content.isEmpty() && !content.endsWith("\n");
    }

    private HintIOException failure(String cause) {
        return new HintIOException(ErrorClass.CONFIGURATION, "Ceph cannot read " + name + ": " + cause);
    }

    /** Shows only the name, because the content may hold a key. */
    @Override
    public String toString() {
        return name;
    }
}
