package io.hintio.group.internal.meeting;

import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The name of a file in a rendezvous directory.
 *
 * @param suffix {@link #CARD}, {@link #DRAFT} or {@link #ROSTER}, or the count of a heartbeat: an empty file that its
 *     owner keeps renaming to the next number
 */
record Entry(Visitor owner, String suffix) {
    /**
     * The file with the owner's card. It is apart from the heartbeat, which is renamed so often that a slow reader
     * would never manage to open it.
     */
    static final String CARD = "card";

    /** The file with all cards of a job, while rank 0 is still writing it. */
    static final String DRAFT = "draft";

    /** The file with all cards of a job, once it is complete. */
    static final String ROSTER = "roster";

    private static final Pattern NAME =
            Pattern.compile("hintio-([0-9a-f]{16})-(\\d{1,5})-of-(\\d{1,5})-([0-9a-f]{16})-" + "([\\w.@-]{1,"
                    + Visitor.MAX_PROCESS_LENGTH + "})\\.(\\d{1,18}|" + CARD + "|" + DRAFT + "|" + ROSTER + ")");

    static Entry heartbeat(Visitor owner, long beat) {
        return new Entry(owner, Long.toString(beat));
    }

    /** Empty for any other file, which is left alone. */
    static Optional<Entry> parse(String name) {
        Matcher parts = NAME.matcher(name);
        if (!parts.matches()) {
            return Optional.empty();
        }
        Visitor owner = new Visitor(
                parts.group(1),
                Integer.parseInt(parts.group(2)),
                Integer.parseInt(parts.group(3)),
                parts.group(4),
                parts.group(5));
        return Optional.of(new Entry(owner, parts.group(6)));
    }

    String name() {
        return "hintio-" + owner.job() + "-" + owner.rank() + "-of-" + owner.size() + "-" + owner.token() + "-"
                + owner.process() + "." + suffix;
    }

    boolean isHeartbeat() {
        return Character.isDigit(suffix.charAt(0));
    }

    boolean isRoster() {
        return suffix.equals(ROSTER);
    }

    long beat() {
        return Long.parseLong(suffix);
    }
}
