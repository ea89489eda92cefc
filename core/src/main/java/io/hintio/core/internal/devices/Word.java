package io.hintio.core.internal.devices;

import io.hintio.core.HintIOException;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A word of a map file, or a part of one, and the things that it can be read as. */
record Word(String text, MapPosition position) {
    private static final int MAX_QUOTED = 60;
    private static final Pattern NOT_IN_HOST = Pattern.compile("[^A-Za-z0-9_.-]|^\\.|\\.\\.");
    // A stray separator, quote or wildcard must not become part of a directory's name.
    private static final Pattern NOT_IN_DEVICE = Pattern.compile("[^\\p{L}\\p{M}\\p{N}_./\\\\+@=%:-]");
    private static final Pattern CORES = Pattern.compile("([0-9]{1,6})(?:-([0-9]{1,6}))?");

    /** The host before the first colon; {@code form} is how the whole word should look. */
    HostName host(String form) {
        int colon = text.indexOf(':');
        if (colon <= 0 || colon == text.length() - 1 || text.startsWith("/")) {
            throw expected(form + ", with no blank around the colon");
        }
        Word host = new Word(text.substring(0, colon), position);
        if (!host.text.equals("*")) {
            host.refuse(NOT_IN_HOST, "a host is * or a name of letters, digits, '_', '-' and '.'");
        }
        return HostName.of(host.text);
    }

    Word afterHost() {
        int start = text.indexOf(':') + 1;
        return new Word(text.substring(start), position.plus(start));
    }

    /** Reads {@code *}, or cores and ranges as Linux lists them: {@code 0-7,16-23}. */
    List<Cores> cores() {
        if (text.equals("*")) {
            return List.of(Cores.ANY);
        }
        List<Cores> ranges = new ArrayList<>();
        int offset = 0;
        for (String item : text.split(",", -1)) {
            ranges.add(new Word(item, position.plus(offset)).range());
            offset += item.length() + 1;
        }
        return ranges;
    }

    /** A relative directory starts at the map file, so that it is the same for every process. */
    Path directory() {
        refuse(NOT_IN_DEVICE, "a device is a plain path, without quotes, variables or wildcards");
        if (text.contains(":") && !text.startsWith("/")) {
            throw expected("a directory");
        }
        try {
            return position.file().toAbsolutePath().resolveSibling(text).normalize();
        } catch (InvalidPathException e) {
            throw position.error(quoted() + " is not a path in this locale: " + e.getReason());
        }
    }

    /** The place just past the word. */
    MapPosition end() {
        return position.plus(text.length());
    }

    String quoted() {
        return "'" + (text.length() > MAX_QUOTED ? text.substring(0, MAX_QUOTED) + "..." : text) + "'";
    }

    private Cores range() {
        Matcher range = CORES.matcher(text);
        if (!range.matches()) {
            throw expected("a core from 0 to " + Cores.MAX + ", a range such as 0-15, or *");
        }
        int first = Integer.parseInt(range.group(1));
        int last = range.group(2) == null ? first : Integer.parseInt(range.group(2));
        if (last < first) {
            throw position.error("the range " + text + " runs backwards");
        }
        return new Cores(first, last);
    }

    private void refuse(Pattern forbidden, String rule) {
        Matcher found = forbidden.matcher(text);
        if (found.find()) {
            throw position.plus(found.start()).error("unexpected '" + found.group() + "' in " + quoted() + ": " + rule);
        }
    }

    private HintIOException expected(String what) {
        return position.error("expected " + what + ", but found " + (text.isEmpty() ? "nothing" : quoted()));
    }
}
