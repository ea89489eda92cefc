package io.hintio.core.internal.devices;

import java.nio.file.Path;
import java.util.Optional;

/** Splits a map file into words, dropping blanks and comments. A record is two words on one line. */
final class MapScanner {
    private static final char BYTE_ORDER_MARK = '\uFEFF';
    private static final char UNDECODABLE = '\uFFFD';

    private final Path file;
    private final String text;
    private int at;
    private int line = 1;
    private int lineStart;

    MapScanner(Path file, String text) {
        this.file = file;
        this.text = text;
    }

    /** The first word of the next record, unless the file has ended. */
    Optional<Word> next() {
        skipBlanksAndComments();
        if (at == text.length()) {
            return Optional.empty();
        }
        MapPosition position = position();
        int start = at;
        // Inside a word, // and /* are part of a path.
        for (; at < text.length() && !isBlank(text.charAt(at)) && text.charAt(at) != '#'; at++) {
            if (text.charAt(at) == UNDECODABLE || text.charAt(at) == '\0') {
                throw position().error("this is not UTF-8 text; save the file as UTF-8");
            }
        }
        return Optional.of(new Word(text.substring(start, at), position));
    }

    /** The word that completes the record which {@code first} began. */
    Word second(Word first, String what) {
        return next().filter(word -> word.position().line() == first.position().line())
                .orElseThrow(() -> first.end().error("expected " + what + " after " + first.quoted()));
    }

    private void skipBlanksAndComments() {
        while (at < text.length()) {
            if (isBlank(text.charAt(at))) {
                advance();
            } else if (text.startsWith("#", at) || text.startsWith("//", at)) {
                while (at < text.length() && text.charAt(at) != '\n' && text.charAt(at) != '\r') {
                    at++;
                }
            } else if (text.startsWith("/*", at)) {
                skipBlockComment();
            } else {
                return;
            }
        }
    }

    private void skipBlockComment() {
        int close = text.indexOf("*/", at + 2);
        if (close < 0) {
            throw position().error("this /* comment is never closed");
        }
        while (at < close + 2) {
            advance();
        }
    }

    private void advance() {
        char passed = text.charAt(at++);
        if (passed == '\n' || (passed == '\r' && !text.startsWith("\n", at))) {
            line++;
            lineStart = at;
        } else if (passed == BYTE_ORDER_MARK) {
            // Editors do not count a byte-order mark as a column.
            lineStart++;
        }
    }

    private MapPosition position() {
        return new MapPosition(file, line, at - lineStart + 1);
    }

    private static boolean isBlank(char c) {
        return Character.isWhitespace(c) || Character.isSpaceChar(c) || c == BYTE_ORDER_MARK;
    }
}
