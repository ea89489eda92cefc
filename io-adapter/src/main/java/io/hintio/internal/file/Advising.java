package io.hintio.internal.file;

import io.hintio.core.internal.hints.AccessStyle;
import io.hintio.core.internal.hints.HintTable;
import io.hintio.spi.DriverFile;
import java.util.ArrayDeque;
import java.util.Queue;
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

    static void give(OpenFile file, boolean withdrawEarlier, Outcome outcome) {
        Set<AccessStyle> style = file.hints().get(HintTable.ACCESS_STYLE);
        Queue<DriverFile.Advice> advice = new ArrayDeque<>();
        if (withdrawEarlier) {
            advice.add(DriverFile.Advice.NORMAL);
        }
        boolean steersReadAhead = jumps(style) || style.contains(AccessStyle.SEQUENTIAL);
        if (steersReadAhead) {
            advice.add(jumps(style) ? DriverFile.Advice.RANDOM : DriverFile.Advice.SEQUENTIAL);
        }
        if (style.contains(AccessStyle.READ_ONCE) || style.contains(AccessStyle.WRITE_ONCE)) {
            advice.add(DriverFile.Advice.NO_REUSE);
        }
        giveEach(file, advice, (ignored, failure) -> {
            if (failure != null && !steersReadAhead && !style.isEmpty()) {
                file.refuse(HintTable.ACCESS_STYLE.name(), "the advice was not taken: " + failure.reason());
            }
            outcome.ended(0, null);
        });
    }

    private static void giveEach(OpenFile file, Queue<DriverFile.Advice> advice, Outcome outcome) {
        DriverFile.Advice next = advice.poll();
        if (next == null) {
            outcome.ended(0, null);
            return;
        }
        ControlCall.make(
                file, "advise", (driver, completion) -> driver.advise(next, completion), (ignored, failure) -> {
                    if (failure != null) {
                        outcome.ended(0, failure);
                    } else {
                        giveEach(file, advice, outcome);
                    }
                });
    }

    private static boolean jumps(Set<AccessStyle> style) {
        return style.contains(AccessStyle.RANDOM) || style.contains(AccessStyle.REVERSE_SEQUENTIAL);
    }
}
