package io.hintio.core;

/**
 * Consecutive bytes of a file. A range may be empty. A negative offset or length, or an end beyond {@link
 * Long#MAX_VALUE}, is refused with {@link ErrorClass#ARG}.
 *
 * @param offset the file offset of the first byte
 * @param length the number of bytes
 */
public record Range(long offset, long length) {
    /** Checks the bounds. */
    public Range {
        if (offset < 0 || length < 0 || offset + length < 0) {
            String fault = offset < 0 || length < 0 ? "is negative" : "ends beyond the largest file offset";
            throw new HintIOException(ErrorClass.ARG, "the range of " + length + " bytes at " + offset + " " + fault);
        }
    }

    /** The offset just after the last byte. */
    public long end() {
        return offset + length;
    }
}
