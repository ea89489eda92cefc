package io.hintio.internal.file;

import io.hintio.core.HintIOException;
import io.hintio.core.internal.hints.AccessStyle;
import io.hintio.core.internal.hints.HintTable;
import io.hintio.spi.DriverFile;
import java.util.Set;

/** Turns {@code access_style} into advice for the kernel and a depth of read-ahead. */
public final class Advising {
    private Advising() {}

    /** How many buffers a stream has in flight or ready. */
    public static int readAhead(OpenFile file) {
        Set<AccessStyle> style = file.hints().get(HintTable.ACCESS_STYLE);
        if (file.isPipe() || jumps(style)) {
            return 1;
        }
        return style.contains(AccessStyle.SEQUENTIAL) ? 8 : 4;
    }

    /** Blocks. Advice that is not taken is no failure. */
    public static void give(OpenFile file, boolean withdrawEarlier) {
        Set<AccessStyle> style = file.hints().get(HintTable.ACCESS_STYLE);
        boolean steersReadAhead = jumps(style) || style.contains(AccessStyle.SEQUENTIAL);
        try {
            if (withdrawEarlier) {
                give(file, DriverFile.Advice.NORMAL);
            }
            if (steersReadAhead) {
                give(file, jumps(style) ? DriverFile.Advice.RANDOM : DriverFile.Advice.SEQUENTIAL);
            }
            if (style.contains(AccessStyle.READ_ONCE) || style.contains(AccessStyle.WRITE_ONCE)) {
                give(file, DriverFile.Advice.NO_REUSE);
            }
        } catch (HintIOException failure) {
            if (!steersReadAhead && !style.isEmpty()) {
                file.refuse(HintTable.ACCESS_STYLE.name(), "the advice was not taken: " + failure.reason());
            }
        }
    }

    private static void give(OpenFile file, DriverFile.Advice advice) {
        Controls.performPatiently(() -> file.descriptors().buffered().advise(advice));
    }

    private static boolean jumps(Set<AccessStyle> style) {
        return style.contains(AccessStyle.RANDOM) || style.contains(AccessStyle.REVERSE_SEQUENTIAL);
    }
}
