package io.hintio.core;

/**
 * One hint as it stands for one file. Control characters in its text are escaped, so it is safe to print.
 *
 * @param key the hint's name; for a known hint the canonical one, whatever alias or letter case set it
 * @param value the parsed value, with sizes in decimal bytes and words in lower case; the default if invalid
 * @param source the strongest source that set it
 * @param where the file and line, or the variable, that set it; empty for other sources
 * @param status whether it changes what the file does
 * @param reason why it is unused or invalid, or a remark on an applied one; may be empty
 */
public record Hint(String key, String value, Source source, String where, Status status, String reason) {
    /** Where a hint came from, strongest first. */
    public enum Source {
        /** The info given to the open or to {@code setInfo}. */
        CALLER,
        /** The info of the group that opened the file. */
        GROUP,
        /** A variable, such as {@code HINTIO_HINTS}, {@code MPICH_MPIIO_HINTS} or {@code MPIO_DIRECT_READ}. */
        ENVIRONMENT,
        /** The site's hint file. */
        FILE,
        /** The defaults of the file system that holds the file. */
        FILESYSTEM,
        /** The general default. */
        DEFAULT
    }

    /** What became of a hint. */
    public enum Status {
        /** Its value governs what the file does. */
        APPLIED,
        /** It has no effect on this file. */
        UNUSED,
        /** Its text could not be read, and the default is in force. */
        INVALID
    }
}
