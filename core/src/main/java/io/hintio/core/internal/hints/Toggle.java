package io.hintio.core.internal.hints;

/** ROMIO's three-way switch. */
public enum Toggle {
    /** Always. */
    ENABLE,
    /** Never. */
    DISABLE,
    /** Decided for each call. */
    AUTOMATIC
}
