package io.hintio.internal.file;

import io.hintio.core.HintIOException;
import io.hintio.internal.mount.Trait;
import java.io.IOException;
import java.nio.ByteBuffer;

/**
 * Checks a file's size. A client with the trait {@link Trait#IGNORES_SHRINKING} may give too large a one, but its reads
 * end where the server's file does. There this reads the last byte, and searches for the end if that is missing.
 */
final class TrueSize {
    private TrueSize() {}

    /** Blocks. */
    static long of(OpenFile file, long told) {
        if (told == 0
                || !file.spec().mount().trust().has(Trait.IGNORES_SHRINKING)
                || !file.spec().cacheMayGoStale()
                || !file.descriptors().readable()) {
            return told;
        }
        ByteBuffer oneByte = ByteBuffer.allocateDirect(1);
        long least = 0;
        long most = told;
        try {
            for (long guess = told; least < most; guess = most - (most - least) / 2) {
                if (file.descriptors().buffered().read(guess - 1, oneByte) > 0) {
                    least = guess;
                } else {
                    most = guess - 1;
                }
            }
            return least;
        } catch (IOException | HintIOException failure) {
            // On SMB another host's lock makes a read fail. The client's word is then all that there is.
            return told;
        }
    }
}
