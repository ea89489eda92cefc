package io.hintio.core.internal.hints;

/** The words of MPI's {@code access_style} hint. */
public enum AccessStyle {
    READ_ONCE,
    WRITE_ONCE,
    READ_MOSTLY,
    WRITE_MOSTLY,
    SEQUENTIAL,
    REVERSE_SEQUENTIAL,
    RANDOM
}
