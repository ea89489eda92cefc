package io.hintio.internal.blocking;

import io.hintio.core.internal.hints.HintTable;
import io.hintio.internal.file.OpenFile;

/** Decides whether a blocking caller's file gets buffers. */
public final class Buffering {
    private Buffering() {}

    /** {@code byDefault} is the answer where no hint gives one. */
    public static boolean applies(OpenFile file, boolean byDefault) {
        return switch (file.hints().get(HintTable.HINTIO_BUFFERING)) {
            case AUTOMATIC -> byDefault;
            case DISABLE -> false;
            case ENABLE -> byDefault || mayBeEnabled(file);
        };
    }

    /** Bytes that are read ahead from a pipe or a device are gone for its next reader. */
    private static boolean mayBeEnabled(OpenFile file) {
        boolean regular = file.isRegular();
        if (!regular) {
            file.refuse(HintTable.HINTIO_BUFFERING.name(), "the file is a pipe or a device");
        }
        return regular;
    }
}
