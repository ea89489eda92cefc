package io.hintio.core.internal.text;

/** The most characters in the key and the value of an info, as {@code MPI_MAX_INFO_KEY} and {@code _VAL} in MPICH. */
public final class InfoLimits {
    public static final int MAX_KEY_LENGTH = 255;
    public static final int MAX_VALUE_LENGTH = 1024;

    private InfoLimits() {}
}
