package io.hintio.cli.copy;

/** Hears what a {@link TreeCopy} does. It is called on event loops, several at once, and must not block. */
public interface Observer {
    /** A file of this size is to be copied. */
    void expect(long bytes);

    /** So many more bytes have been copied. */
    void advance(long bytes);

    /** An entry has been dealt with. */
    void count(Outcome outcome);

    /** An entry could not be copied, or not with its permissions and times. */
    void failed(Throwable failure);

    /** What became of an entry that did not fail. */
    enum Outcome {
        COPIED_FILE,
        COPIED_LINK,
        CREATED_DIRECTORY,
        /** A file or a link that the target had already. */
        UP_TO_DATE,
        /** It left the source after it was listed. */
        VANISHED
    }
}
