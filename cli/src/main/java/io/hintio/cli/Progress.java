package io.hintio.cli;

import io.hintio.BlockingFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import me.tongfei.progressbar.ConsoleProgressBarConsumer;
import me.tongfei.progressbar.ProgressBar;
import me.tongfei.progressbar.ProgressBarBuilder;
import me.tongfei.progressbar.ProgressBarStyle;
import org.jspecify.annotations.Nullable;

/** A progress bar on stderr, if that is a terminal. It is drawn by a thread of its own, never by an event loop. */
final class Progress implements AutoCloseable {
    private static final long MIB = 1 << 20;
    private static final long UNKNOWN = -1;
    private static final int REDRAW_MILLIS = 200;

    private final boolean shown = stderrIsTerminal();
    private volatile @Nullable ProgressBar bar;
    private long expected;

    /** Starts the bar. A source with no size, such as a pipe, gets a bar with no end. */
    void expect(BlockingFile source) {
        if (shown) {
            long total = source.sizeAtOpen();
            bar = total > 0 ? newBar(total, total < 10 * MIB) : newBar(UNKNOWN, false);
        }
    }

    /** Starts a bar whose end moves as {@link #grow} is told of more work. Blocks. */
    void startGrowing() {
        if (shown) {
            bar = newBar(0, false);
        }
    }

    synchronized void grow(long bytes) {
        expected += bytes;
        ProgressBar current = bar;
        if (current != null) {
            current.maxHint(expected);
        }
    }

    /** The prefix for a line on stderr that erases the bar first. The bar is then drawn again below that line. */
    String eraser() {
        return shown ? "\r\033[K" : "";
    }

    void advance(long bytes) {
        ProgressBar current = bar;
        if (current != null) {
            current.stepBy(bytes);
        }
    }

    @Override
    public void close() {
        ProgressBar current = bar;
        if (current != null) {
            current.close();
        }
    }

    private static ProgressBar newBar(long total, boolean small) {
        return new ProgressBarBuilder()
                .setTaskName("copy")
                .setInitialMax(total)
                .setUnit(small ? " B" : " MiB", small ? 1 : MIB)
                .showSpeed()
                // The default one moves the cursor up, and would draw over a line that was printed meanwhile.
                .setConsumer(new ConsoleProgressBarConsumer(System.err))
                .setStyle(ProgressBarStyle.ASCII)
                .setUpdateIntervalMillis(REDRAW_MILLIS)
                .build();
    }

    /** {@link System#console} speaks only for stdin and stdout, so this asks Linux. */
    static boolean stderrIsTerminal() {
        try {
            String device = Files.readSymbolicLink(Path.of("/proc/self/fd/2")).toString();
            return device.startsWith("/dev/pts/") || device.startsWith("/dev/tty");
        } catch (IOException notLinux) {
            return false;
        }
    }
}
