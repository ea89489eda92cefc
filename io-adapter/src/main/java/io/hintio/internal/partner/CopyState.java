package io.hintio.internal.partner;

import static java.nio.charset.StandardCharsets.US_ASCII;

/** How a copy relates to its primary. Between two copies the state only moves down this list. */
enum CopyState {
    /** The primary was closed with this content and has not been opened for writing since. */
    CURRENT("CURR"),
    /** A writer that makes copies has opened the primary. The copy is still the last content that it was promised. */
    OPEN("OPEN"),
    /** A writer that makes no copies has opened the primary, so restoring the copy could undo finished work. */
    SUPERSEDED("PAST");

    private final String word;

    CopyState(String word) {
        this.word = word;
    }

    byte[] bytes() {
        return word.getBytes(US_ASCII);
    }

    /** A word that was damaged counts as the state that allows least. */
    static CopyState of(byte[] bytes) {
        String found = new String(bytes, US_ASCII);
        return found.equals(CURRENT.word) ? CURRENT : found.equals(OPEN.word) ? OPEN : SUPERSEDED;
    }
}
