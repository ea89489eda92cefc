package io.hintio.core.internal.hints;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.hintio.core.internal.text.InfoLimits;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/**
 * A line that ROMIO takes from a hint file.
 *
 * @param number the line's number as hintio and editors count it. Unlike ROMIO, they also end a line at a lone CR.
 */
record RomioLine(int number, String key, String value) {
    /** ROMIO reads no more of a file than this. */
    static final int BYTES_READ = 4096;

    private static final Pattern TOKEN = Pattern.compile("[^ \\t]+");

    /** The lines of exactly two tokens, duplicates included. */
    static List<RomioLine> parse(byte[] content) {
        List<RomioLine> lines = new ArrayList<>();
        int number = 1;
        for (String line : textRead(content).split("\n", -1)) {
            List<String> tokens =
                    TOKEN.matcher(line).results().map(MatchResult::group).toList();
            if (!line.startsWith("#") && tokens.size() == 2) {
                lines.add(new RomioLine(number, tokens.get(0), tokens.get(1)));
            }
            number += (int) (line + "\n").lines().count();
        }
        return lines;
    }

    /** The part of the file that ROMIO sees, which a NUL byte also ends. */
    static String textRead(byte[] content) {
        return new String(content, 0, Math.min(content.length, BYTES_READ), UTF_8).split("\0", 2)[0];
    }

    /** The hint that the key names exactly: ROMIO knows no aliases and no other letter case. */
    Optional<HintKey<?>> hint() {
        return HintTable.find(key).stream()
                .filter(hint -> hint.name().equals(key))
                .findFirst();
    }

    boolean abortsTheJob() {
        return key.getBytes(UTF_8).length > InfoLimits.MAX_KEY_LENGTH
                || value.getBytes(UTF_8).length > InfoLimits.MAX_VALUE_LENGTH;
    }
}
