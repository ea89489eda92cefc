package io.hintio.internal.names;

import static java.util.Objects.requireNonNull;

import io.hintio.core.Errno;
import io.hintio.core.ErrorClass;
import io.hintio.core.FileInfo;
import io.hintio.core.HintIOException;
import io.hintio.internal.mount.Location;
import io.hintio.internal.mount.Locator;
import io.hintio.internal.mount.Mount;
import io.hintio.internal.mount.NameCall;
import io.hintio.internal.runtime.Failures;
import io.hintio.internal.runtime.Work;
import io.hintio.spi.Namespace;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Visits the entries of a directory or a tree, with many calls in flight and a bounded number of entries in memory. It
 * reads the deepest directory first, which keeps the number of waiting directories small. It spreads its calls over the
 * open directories in turn, since a kernel or a server may serve the calls for one directory one after another. Only
 * the receiver's thread touches its state.
 */
public final class TreeWalk<T> {
    /** The most entries that have been read and not yet passed on. */
    private static final int MAX_HELD = 32 * WalkedDirectory.BATCH;

    /** On a local disk, handing a call to a thread costs more than the call, so a thread visits this many at once. */
    private static final int LOCAL_VISITS_PER_CALL = 64;

    /**
     * With this many directories open, another is opened only when nothing else is left to do. Each takes a descriptor,
     * and stays open until all below it is done.
     */
    private static final int MAX_OPEN = 128;

    private final Locator locator;
    private final Namespace namespace;
    private final Visitor<T> visitor;
    private final Walk<T> walk;
    private final int maxCalls;
    private final Receiver<T> receiver;
    private final Consumer<TreeWalk<T>> whenEnded;
    private final WalkCalls calls;
    private final Queue<WalkedDirectory> unread =
            new PriorityQueue<>(Comparator.comparingInt(directory -> -directory.depth));
    private final Queue<WalkedDirectory> withEntries = new ArrayDeque<>();
    private final Queue<WalkedDirectory> done = new ArrayDeque<>();
    private final Set<WalkedDirectory> open = new HashSet<>();
    private final Queue<T> results = new ArrayDeque<>();
    private int held;
    private int reads;
    private boolean statted;
    private boolean advancing;
    private boolean stopped;
    private boolean ended;
    private @Nullable Throwable failure;

    /** Takes a walk's entries, and lends it the one thread on which it runs. */
    public interface Receiver<T> {
        /** Runs the task on that thread: at once, if this is it. */
        void run(Runnable task);

        /** Queues the task for that thread. */
        void runLater(Runnable task);

        /** Whether that thread may block, and so make the calls to a local disk itself. */
        default boolean blocks() {
            return false;
        }

        boolean wantsMore();

        void next(T entry);

        /** No call is in flight and no directory is open any more. */
        void end(@Nullable Throwable failure);
    }

    TreeWalk(Locator locator, Walk<T> walk, int maxCalls, Receiver<T> receiver, Consumer<TreeWalk<T>> whenEnded) {
        this.locator = locator;
        this.namespace = walk.top.driver().namespace();
        this.visitor = walk.visitor;
        this.walk = walk;
        this.maxCalls = maxCalls;
        this.receiver = receiver;
        this.whenEnded = whenEnded;
        this.calls = new WalkCalls(receiver, this::step);
        unread.add(new WalkedDirectory(null, walk.top.location(), namespace, locator));
    }

    /** From any thread: starts the walk, or lets it go on because the receiver wants more. */
    public void wake() {
        receiver.run(this::advance);
    }

    /** From any thread: makes no more calls, and ends with this failure. */
    public void stop(@Nullable Throwable cause) {
        receiver.run(() -> {
            if (!stopped) {
                stopped = true;
                failure = cause;
                calls.cancel();
            }
            advance();
        });
    }

    private void advance() {
        if (advancing || ended) {
            return;
        }
        advancing = true;
        try {
            boolean moved = true;
            while (moved && !stopped) {
                moved = passOnResult() || (calls.inFlight() < maxCalls && startCall());
            }
        } catch (Throwable thrown) {
            stop(thrown);
        } finally {
            advancing = false;
        }
        if (stopped) {
            closeWhenIdle();
        }
        if (!ended && calls.inFlight() == 0 && open.isEmpty() && (stopped || (unread.isEmpty() && results.isEmpty()))) {
            ended = true;
            whenEnded.accept(this);
            receiver.end(failure);
        }
    }

    private boolean passOnResult() {
        if (results.isEmpty() || !receiver.wantsMore()) {
            return false;
        }
        held--;
        T shown = walk.shown.apply(results.remove());
        if (shown != null) {
            receiver.next(shown);
        }
        return true;
    }

    private boolean startCall() {
        boolean mayRead = !unread.isEmpty()
                && held + WalkedDirectory.BATCH <= MAX_HELD
                && reads + withEntries.size() < maxCalls
                && (open.size() < MAX_OPEN
                        || open.contains(unread.peek())
                        || (calls.inFlight() == 0 && withEntries.isEmpty()));
        if (!done.isEmpty()) {
            leave(done.remove());
        } else if (mayRead) {
            read(unread.remove());
        } else if (!withEntries.isEmpty()) {
            visit(withEntries.remove());
        } else {
            return false;
        }
        return true;
    }

    private void read(WalkedDirectory directory) {
        open.add(directory);
        reads++;
        held += WalkedDirectory.BATCH;
        Location location = directory.location;
        calls.make(
                location.mount(),
                NameCall.LIST,
                location.path(),
                () -> directory.read(visitor.deletes()),
                (entries, failed) -> {
                    reads--;
                    held -= WalkedDirectory.BATCH;
                    if (entries != null) {
                        addEntries(directory, entries);
                    } else if (directory.parent == null) {
                        stop(failed);
                    } else if (!Failures.is(
                            requireNonNull(failed), Errno.ENOENT, Errno.ENOTDIR, Errno.ELOOP, Errno.ESTALE)) {
                        report(location.path(), failed);
                    }
                    if (entries != null && entries.size() == WalkedDirectory.BATCH) {
                        unread.add(directory);
                    } else {
                        finishPart(directory);
                    }
                });
    }

    private void addEntries(WalkedDirectory directory, List<Namespace.Entry> entries) {
        if (!entries.isEmpty() && directory.unvisited.isEmpty()) {
            withEntries.add(directory);
        }
        directory.unvisited.addAll(entries);
        directory.unfinished += entries.size();
        held += entries.size();
    }

    private void visit(WalkedDirectory directory) {
        Namespace.Entry first = directory.unvisited.remove();
        Mount mount = mountOf(directory, first);
        List<Namespace.Entry> entries = new ArrayList<>(List.of(first));
        boolean needsCall = visitor.needsCall(first);
        while (needsCall
                && mount.volume().isLocal()
                && entries.size() < LOCAL_VISITS_PER_CALL
                && !directory.unvisited.isEmpty()
                && mountOf(directory, directory.unvisited.element()) == mount) {
            entries.add(directory.unvisited.remove());
        }
        if (!directory.unvisited.isEmpty()) {
            withEntries.add(directory);
        }
        if (!needsCall) {
            take(directory, attempt(directory, first));
            return;
        }
        statted = !visitor.deletes();
        NameCall kind = visitor.deletes() ? NameCall.DELETE : NameCall.STAT;
        Work<List<Attempt<T>>> attempts = () -> {
            mount.count(kind, entries.size() - 1);
            List<Attempt<T>> made = new ArrayList<>(entries.size());
            for (Namespace.Entry entry : entries) {
                made.add(attempt(directory, entry));
            }
            return made;
        };
        calls.make(mount, kind, first.path(), attempts, (made, refusal) -> {
            for (int i = 0; i < entries.size(); i++) {
                take(directory, made != null ? made.get(i) : new Attempt<>(entries.get(i), null, refusal));
            }
        });
    }

    private Mount mountOf(WalkedDirectory directory, Namespace.Entry entry) {
        return locator.entryOf(directory.location, entry.path()).mount();
    }

    private record Attempt<T>(
            Namespace.Entry entry,
            Visitor.@Nullable Visit<T> visit,
            @Nullable Throwable failure) {}

    private Attempt<T> attempt(WalkedDirectory directory, Namespace.Entry entry) {
        try {
            return new Attempt<>(entry, visitor.visit(namespace, directory.listing(), entry), null);
        } catch (IOException | RuntimeException failed) {
            return new Attempt<>(entry, null, failed);
        }
    }

    private void take(WalkedDirectory directory, Attempt<T> attempt) {
        Visitor.Visit<T> visit = attempt.visit;
        if (visit != null && visit.result() != null) {
            results.add(visit.result());
        } else {
            held--;
        }
        if (visit != null && visit.result() instanceof FileInfo info && info.kind() == FileInfo.Kind.DIRECTORY) {
            locator.directories().note(locator.entryOf(directory.location, attempt.entry.path()));
        }
        if (visit != null && visit.descend()) {
            descend(directory, locator.entryOf(directory.location, attempt.entry.path()));
        } else if (attempt.failure != null && !Failures.is(attempt.failure, Errno.ENOENT, Errno.ESTALE)) {
            report(attempt.entry.path(), attempt.failure);
        }
        finishPart(directory);
    }

    private void descend(WalkedDirectory parent, Location entry) {
        if (visitor.deletes() && entry.mount() != parent.location.mount()) {
            report(entry.path(), mountPointFailure());
            return;
        }
        parent.unfinished++;
        unread.add(new WalkedDirectory(parent, entry, namespace, locator));
    }

    static HintIOException mountPointFailure() {
        return new HintIOException(
                ErrorClass.IO, "other storage is mounted there, and is left alone", Errno.EBUSY, null);
    }

    private void finishPart(WalkedDirectory directory) {
        if (--directory.unfinished == 0) {
            done.add(directory);
        }
    }

    private void leave(WalkedDirectory directory) {
        Location location = directory.location;
        BiConsumer<@Nullable Boolean, @Nullable Throwable> left = (gone, failed) -> {
            if (gone == null) {
                stop(Failures.during(walk.operation, location.path().toString(), requireNonNull(failed)));
            } else if (!gone) {
                directory.unfinished = 1;
                unread.add(directory);
            } else {
                open.remove(directory);
                if (directory.parent != null) {
                    finishPart(directory.parent);
                }
            }
        };
        if (visitor.deletes()) {
            calls.make(location.mount(), NameCall.DELETE, location.path(), directory::delete, left);
        } else {
            close(directory, directory.parent == null && statted, left);
        }
    }

    /** Closes the open directories once no call is in flight, since such a call may be using any of them. */
    private void closeWhenIdle() {
        if (calls.inFlight() == 0) {
            List<WalkedDirectory> all = List.copyOf(open);
            open.clear();
            all.forEach(directory -> close(directory, false, (closed, failed) -> {}));
        }
    }

    /**
     * With {@code requireUnmoved} it fails if the directory was moved. The walk's paths then lead nowhere, and a driver
     * that reads attributes by path has taken every entry for vanished.
     */
    private void close(
            WalkedDirectory directory,
            boolean requireUnmoved,
            BiConsumer<@Nullable Boolean, @Nullable Throwable> then) {
        Mount mount = directory.location.mount();
        Path path = directory.location.path();
        Work<Boolean> closing = () -> {
            mount.count(NameCall.LIST, requireUnmoved ? 1 : 0);
            if (requireUnmoved && directory.hasMoved()) {
                throw new HintIOException(
                        ErrorClass.NO_SUCH_FILE, path + " was moved or deleted while it was being listed");
            }
            directory.close();
            return true;
        };
        calls.close(mount, path, closing, then);
    }

    private void report(Path path, Throwable cause) {
        HintIOException named = Failures.during(walk.operation, path.toString(), cause);
        if (walk.skipped == null) {
            stop(named);
        } else if (!stopped) {
            walk.skipped.accept(named);
        }
    }

    private void step(Runnable withOutcome) {
        try {
            withOutcome.run();
        } catch (Throwable thrown) {
            stop(thrown);
        }
        advance();
    }
}
