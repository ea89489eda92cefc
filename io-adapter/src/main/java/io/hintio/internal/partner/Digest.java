package io.hintio.internal.partner;

/** The length and CRC-32C of a file's content. */
record Digest(long length, int checksum) {
    /** How much is read, or sent to a partner, at a time. */
    static final int CHUNK_BYTES = 1 << 20;
}
