package io.hintio.cli.copy;

import java.util.List;

/** Hears what a {@link TreeCopy} does. Several threads call it at once. */
public interface Observer {
    /** A file of this size is to be copied. */
    void expect(long bytes);

    /** So many more bytes have been copied. */
    void advance(long bytes);

    /** A file of this size has been copied whole. */
    void copiedFile(long bytes);

    /** Any other entry has been dealt with. */
    void count(Outcome outcome);

    /** The copy of this entry of the source is without these things, such as "its ACL". */
    void lost(String source, List<String> what);

    /** An entry could not be copied. */
    void failed(Throwable failure);

    /**
     * One rank is about to go through the whole tree again. It will meet each failure and each loss that still holds, and
     * will find up to date what has just been copied.
     *
     * @param here whether that is this rank
     */
    void beginAgain(boolean here);

    /** What became of an entry that did not fail. */
    enum Outcome {
        /** A symbolic link, or a further name of a file. */
        COPIED_LINK,
        CREATED_DIRECTORY,
        /** A file or a link that the target had already. */
        UP_TO_DATE,
        /** It left the source after it was listed. */
        VANISHED
    }
}
