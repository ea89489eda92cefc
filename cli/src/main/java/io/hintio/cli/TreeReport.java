package io.hintio.cli;

import io.hintio.cli.copy.Crew;
import io.hintio.cli.copy.Observer;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.List;

/** Shows a tree copy's progress, names each failure and each loss as it happens, and sums up. */
final class TreeReport implements Observer, AutoCloseable {
    private final long beganNanos = System.nanoTime();
    private final Tally tally = new Tally();
    private final Progress progress = new Progress();
    private final PrintWriter err;
    private volatile boolean repeating;

    TreeReport(PrintWriter err) {
        this.err = err;
        progress.startGrowing();
    }

    @Override
    public void expect(long count) {
        progress.grow(count);
    }

    @Override
    public void advance(long count) {
        progress.advance(count);
    }

    @Override
    public void copiedFile(long bytes) {
        tally.add(Tally.Item.FILES, 1);
        tally.add(Tally.Item.BYTES, bytes);
    }

    @Override
    public void count(Outcome outcome) {
        Tally.Item item = switch (outcome) {
            case COPIED_LINK -> Tally.Item.LINKS;
            case CREATED_DIRECTORY -> Tally.Item.DIRECTORIES;
            case UP_TO_DATE -> Tally.Item.UP_TO_DATE;
            case VANISHED -> Tally.Item.VANISHED;
        };
        if (!repeating || outcome != Outcome.UP_TO_DATE) {
            tally.add(item, 1);
        }
    }

    @Override
    public void lost(String source, List<String> what) {
        tally.add(Tally.Item.INCOMPLETE, 1);
        print("hintio: " + ErrorReport.printable(source + " is copied without " + String.join(", ", what)));
    }

    @Override
    public void failed(Throwable failure) {
        tally.add(Tally.Item.FAILED, 1);
        print(ErrorReport.line(failure));
    }

    @Override
    public void beginAgain(boolean here) {
        repeating = true;
        tally.clear(Tally.Item.INCOMPLETE);
        tally.clear(Tally.Item.FAILED);
        if (here) {
            print("hintio: the ranks' listings differed, so one rank goes through the tree again");
        }
    }

    private void print(String line) {
        err.println(progress.eraser() + line);
    }

    /** Adds what the crew's other ranks have counted. Collective. */
    void addOthers(Crew crew) {
        tally.setToSumOf(crew.gather(tally.encode()));
    }

    boolean hasFailures() {
        return tally.get(Tally.Item.FAILED) > 0;
    }

    String summary() {
        return tally.summary(Duration.ofNanos(System.nanoTime() - beganNanos));
    }

    @Override
    public void close() {
        progress.close();
    }
}
