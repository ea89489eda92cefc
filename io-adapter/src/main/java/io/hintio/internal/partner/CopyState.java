package io.hintio.internal.partner;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.nio.ByteBuffer;

/** How a copy relates to its primary. Marking a copy or a seal can only move it to a later state in this list. */
enum CopyState {
    /** The primary was closed with this content and has not been opened for writing since. */
    CURRENT("CURR"),
    /** A writer may have changed the primary. The copy has the content of the last sync or close that returned. */
    OPEN("OPEN"),
    /** A writer that makes no copies has changed the primary, so restoring the copy could undo finished work. */
    SUPERSEDED("PAST");

    private final String word;

    CopyState(String word) {
        this.word = word;
    }

    byte[] bytes() {
        return word.getBytes(US_ASCII);
    }

    /** Decodes a stored state. A damaged one reads as {@code SUPERSEDED}, so that a doubtful copy is never restored. */
    static CopyState of(ByteBuffer word) {
        String found = US_ASCII.decode(word.slice()).toString();
        return found.equals(CURRENT.word) ? CURRENT : found.equals(OPEN.word) ? OPEN : SUPERSEDED;
    }
}
