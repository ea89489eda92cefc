package io.hintio.core.internal.hints;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.hintio.core.Settings;
import io.hintio.core.internal.text.Printable;
import io.hintio.core.internal.text.SmallFile;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.InvalidPathException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The site's hint file as it was read, not yet parsed: what rank 0 of a group sends to the others. */
public final class HintFile {
    static final String SYSTEM_FILE = "/etc/romio-hints";
    private static final String VARIABLE = "ROMIO_HINTS";

    final String name;
    final byte[] content;
    final List<String> warnings;

    HintFile(String name, byte[] content, List<String> warnings) {
        this.name = name;
        this.content = content;
        this.warnings = List.copyOf(warnings);
    }

    /** Reads {@code $ROMIO_HINTS} or, failing that, the system's file. Waits for storage. */
    static HintFile find(Settings settings, String systemFile) {
        List<String> warnings = new ArrayList<>();
        String named = settings.variable(VARIABLE).orElse("");
        Optional<HintFile> found = named.isEmpty() ? Optional.empty() : read(named, true, warnings);
        if (found.isEmpty()) {
            found = read(systemFile, false, warnings);
        }
        return found.orElse(new HintFile("", new byte[0], warnings));
    }

    private static Optional<HintFile> read(String name, boolean named, List<String> warnings) {
        String failed = (named ? VARIABLE + "=" : "") + name + ": the hint file is not read: ";
        try {
            return Optional.of(new HintFile(name, SmallFile.read(Path.of(name)), warnings));
        } catch (IOException e) {
            if (named || !(e instanceof NoSuchFileException)) {
                warnings.add(Printable.of(failed + SmallFile.reason(e)));
            }
        } catch (InvalidPathException e) {
            warnings.add(Printable.of(failed + e.getReason()));
        }
        return Optional.empty();
    }

    /** This file as a message. */
    public byte[] toBytes() {
        // Neither a file's name nor an escaped warning can hold a NUL.
        byte[] header = (name + "\0" + String.join("\n", warnings)).getBytes(UTF_8);
        return ByteBuffer.allocate(Integer.BYTES + header.length + content.length)
                .putInt(header.length)
                .put(header)
                .put(content)
                .array();
    }

    /** The file that {@link #toBytes} made this message from. */
    public static HintFile fromBytes(byte[] message) {
        int headerLength = ByteBuffer.wrap(message).getInt();
        String[] header = new String(message, Integer.BYTES, headerLength, UTF_8).split("\0", 2);
        byte[] content = Arrays.copyOfRange(message, Integer.BYTES + headerLength, message.length);
        return new HintFile(header[0], content, header[1].lines().toList());
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof HintFile that
                && name.equals(that.name)
                && Arrays.equals(content, that.content)
                && warnings.equals(that.warnings);
    }

    @Override
    public int hashCode() {
        return 31 * name.hashCode() + Arrays.hashCode(content);
    }
}
