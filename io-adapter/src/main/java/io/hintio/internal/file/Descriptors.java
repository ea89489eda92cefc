package io.hintio.internal.file;

import io.hintio.spi.DriverFile;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The driver's handles on one file.
 *
 * @param path the name that they were opened by
 * @param buffered serves everything but aligned direct transfers
 * @param direct bypasses the page cache, if a hint asked for that and the storage agreed
 * @param borrowedLocks locks the writes to a mounted file, if the driver cannot
 * @param readable whether they can read, which write sieving needs even in mode {@code WRITE}
 * @param refused the hints that this open could not honour, each with the reason
 * @param giveBack runs in place of their close, if several readers share them
 */
public record Descriptors(
        Path path,
        DriverFile buffered,
        @Nullable DriverFile direct,
        @Nullable BorrowedLocks borrowedLocks,
        boolean readable,
        Map<String, String> refused,
        @Nullable Runnable giveBack) {
    public Descriptors(
            Path path,
            DriverFile buffered,
            @Nullable DriverFile direct,
            boolean readable,
            Map<String, String> refused) {
        this(path, buffered, direct, null, readable, refused, null);
    }

    public Descriptors with(BorrowedLocks locks) {
        return new Descriptors(path, buffered, direct, locks, readable, refused, giveBack);
    }

    /** These descriptors as one of several readers has them. */
    public Descriptors shared(Runnable returned) {
        return new Descriptors(path, buffered, direct, null, readable, refused, returned);
    }

    /** Those that are open. */
    List<DriverFile> all() {
        if (direct == null && borrowedLocks == null) {
            return List.of(buffered);
        }
        List<DriverFile> all = new ArrayList<>(List.of(buffered));
        if (direct != null) {
            all.add(direct);
        }
        DriverFile forLocks = borrowedLocks == null ? null : borrowedLocks.descriptor();
        if (forLocks != null) {
            all.add(forLocks);
        }
        return all;
    }
}
