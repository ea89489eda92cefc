package io.hintio.internal.partner;

import io.hintio.core.HintIOException;
import io.hintio.core.Mode;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.function.Function;
import reactor.core.publisher.Mono;

/** A file that starts with a {@link CopyHeader}: a copy, a seal or a tombstone. It need not exist. */
record HeaderFile(Storage storage, Path path) {
    private static final int MAX_HEADER_BYTES = (16 << 10) + SavedAccess.MAX_BYTES;

    /** The header, or empty if there is no such file. */
    Mono<CopyHeader> read() {
        return bytes().map(this::decode);
    }

    /** As {@link #read}, but a header that cannot be understood goes to {@code instead}. */
    Mono<CopyHeader> readOr(Function<HintIOException, Mono<CopyHeader>> instead) {
        return bytes().flatMap(
                        bytes -> Mono.fromSupplier(() -> decode(bytes)).onErrorResume(HintIOException.class, instead));
    }

    /** Sets the state and syncs the file. A state that is already later is kept. Gives whether the file exists. */
    Mono<Boolean> mark(CopyState state) {
        // It syncs even if there is nothing to write: whoever set the state may have been killed before its own sync.
        return storage.withSyncedFile(
                        path,
                        Mode.READ_WRITE,
                        file -> file.read(CopyHeader.STATE_OFFSET, CopyHeader.STATE_BYTES)
                                .filter(word -> CopyState.of(word).compareTo(state) < 0)
                                .flatMap(earlier -> writeState(file, state)))
                .thenReturn(true)
                .onErrorReturn(Storage::isMissing, false);
    }

    /** Durably takes the state back to {@code CURRENT}. */
    Mono<Void> unmark() {
        return storage.withSyncedFile(path, Mode.WRITE, file -> writeState(file, CopyState.CURRENT));
    }

    /**
     * Overwrites the state in place. Its four bytes lie within one sector, so a crash cannot leave them half written.
     */
    private static Mono<Void> writeState(StoredFile file, CopyState state) {
        return file.write(CopyHeader.STATE_OFFSET, ByteBuffer.wrap(state.bytes()));
    }

    private Mono<ByteBuffer> bytes() {
        return storage.withFile(
                        path,
                        Mode.READ,
                        file -> file.size().flatMap(size -> file.read(0, (int) Math.min(size, MAX_HEADER_BYTES))))
                .onErrorComplete(Storage::isMissing);
    }

    private CopyHeader decode(ByteBuffer bytes) {
        try {
            return CopyHeader.decode(bytes);
        } catch (HintIOException unreadable) {
            throw unreadable.withReason(path + " " + unreadable.reason());
        }
    }
}
