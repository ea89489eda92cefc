package io.hintio.internal.partner;

import io.hintio.core.HintIOException;
import io.hintio.core.Mode;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.Optional;
import java.util.function.Consumer;

/** A file that starts with a {@link CopyHeader}: a copy, a seal or a tombstone. It need not exist. */
record HeaderFile(Storage storage, Path path) {
    private static final int MAX_HEADER_BYTES = (16 << 10) + SavedAccess.MAX_BYTES;

    /** The header, or empty if there is no such file. */
    Optional<CopyHeader> read() {
        return bytes().map(this::decode);
    }

    /** As {@link #read}, but it is also empty if the header cannot be understood, and then tells why. */
    Optional<CopyHeader> readUnlessDamaged(Consumer<HintIOException> damage) {
        Optional<ByteBuffer> bytes = bytes();
        try {
            return bytes.map(this::decode);
        } catch (HintIOException unreadable) {
            damage.accept(unreadable);
            return Optional.empty();
        }
    }

    /** Sets the state and syncs the file. A state that is already later is kept. Gives whether the file exists. */
    boolean mark(CopyState state) {
        Optional<StoredFile> found = storage.openUnlessMissing(path, Mode.READ_WRITE);
        found.ifPresent(file -> {
            try (file) {
                ByteBuffer word = file.read(CopyHeader.STATE_OFFSET, CopyHeader.STATE_BYTES);
                if (CopyState.of(word).compareTo(state) < 0) {
                    writeState(file, state);
                }
                // It syncs even if it wrote nothing: whoever set the state may have been killed before its own sync.
                file.syncAndClose();
            }
        });
        return found.isPresent();
    }

    /** Durably takes the state back to {@code CURRENT}. */
    void unmark() {
        try (StoredFile file = storage.open(path, Mode.WRITE)) {
            writeState(file, CopyState.CURRENT);
            file.syncAndClose();
        }
    }

    /**
     * Overwrites the state in place. Its four bytes lie within one sector, so a crash cannot leave them half written.
     */
    private static void writeState(StoredFile file, CopyState state) {
        file.write(CopyHeader.STATE_OFFSET, ByteBuffer.wrap(state.bytes()));
    }

    private Optional<ByteBuffer> bytes() {
        return storage.openUnlessMissing(path, Mode.READ).map(file -> {
            try (file) {
                return file.read(0, (int) Math.min(file.sizeAtOpen(), MAX_HEADER_BYTES));
            }
        });
    }

    private CopyHeader decode(ByteBuffer bytes) {
        try {
            return CopyHeader.decode(bytes);
        } catch (HintIOException unreadable) {
            throw unreadable.withReason(path + " " + unreadable.reason());
        }
    }
}
