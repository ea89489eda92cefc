package io.hintio.array;

import static io.hintio.array.NpyHeader.malformed;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.LongStream;

/**
 * The text of a {@code .npy} header, which is a Python literal such as {@code {'descr': '<f8', 'fortran_order': False,
 * 'shape': (3, 4), }}. Other writers than NumPy differ in the order of the keys, the quotes, the spaces and the commas.
 */
final class NpyDictionary {
    private static final List<String> KEYS = List.of("descr", "fortran_order", "shape");
    private static final Pattern STRING = Pattern.compile("'[^']{0,64}'|\"[^\"]{0,64}\"");
    private static final Pattern BOOLEAN = Pattern.compile("True|False");

    /** Python 2 wrote an L after long integers. */
    private static final Pattern SIZE = Pattern.compile("[0-9]+L?");

    private static final int SHOWN_CHARACTERS = 20;

    private final String text;
    private int at;

    private String descr = "";
    private boolean fortranOrder;
    private long[] shape = {};

    NpyDictionary(String text) {
        this.text = text.stripTrailing();
        Set<String> seen = new HashSet<>();
        sequence('{', '}', () -> {
            String key = string();
            if (!seen.add(key)) {
                throw malformed("the key '" + key + "' comes twice");
            }
            expect(':');
            value(key);
        });
        if (at < this.text.length()) {
            throw unexpected("the end");
        }
        for (String key : KEYS) {
            if (!seen.contains(key)) {
                throw malformed("the key '" + key + "' is missing");
            }
        }
    }

    /** The elements' byte order and type. */
    String descr() {
        return descr;
    }

    boolean fortranOrder() {
        return fortranOrder;
    }

    long[] shape() {
        return shape;
    }

    private void value(String key) {
        switch (key) {
            case "descr" -> {
                if (accept('[') || accept('(')) {
                    throw NpyHeader.unsupportedType("with fields");
                }
                descr = string();
            }
            case "fortran_order" ->
                fortranOrder = token(BOOLEAN, "True or False").equals("True");
            case "shape" -> {
                LongStream.Builder sizes = LongStream.builder();
                sequence('(', ')', () -> sizes.add(size()));
                shape = sizes.build().toArray();
            }
            default -> throw malformed("the key '" + key + "' is unknown");
        }
    }

    private void sequence(char open, char close, Runnable item) {
        expect(open);
        while (!accept(close)) {
            item.run();
            if (!accept(',')) {
                expect(close);
                return;
            }
        }
    }

    private long size() {
        String digits = token(SIZE, "a size").replace("L", "");
        try {
            return Long.parseLong(digits);
        } catch (NumberFormatException overflow) {
            throw malformed("a size of " + digits.length() + " digits is too large");
        }
    }

    private String string() {
        String quoted = token(STRING, "a short string");
        return quoted.substring(1, quoted.length() - 1);
    }

    private String token(Pattern pattern, String what) {
        skipSpace();
        Matcher match = pattern.matcher(text).region(at, text.length());
        if (!match.lookingAt()) {
            throw unexpected(what);
        }
        at = match.end();
        return match.group();
    }

    private void expect(char wanted) {
        if (!accept(wanted)) {
            throw unexpected("'" + wanted + "'");
        }
    }

    private boolean accept(char wanted) {
        skipSpace();
        boolean found = at < text.length() && text.charAt(at) == wanted;
        at += found ? 1 : 0;
        return found;
    }

    private void skipSpace() {
        while (at < text.length() && Character.isWhitespace(text.charAt(at))) {
            at++;
        }
    }

    private RuntimeException unexpected(String wanted) {
        String rest = text.substring(at, Math.min(text.length(), at + SHOWN_CHARACTERS));
        return malformed("expected " + wanted + " but found " + (rest.isEmpty() ? "the end" : "\"" + rest + "\""));
    }
}
