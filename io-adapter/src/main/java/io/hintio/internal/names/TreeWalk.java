package io.hintio.internal.names;

import static java.util.Objects.requireNonNull;

import io.hintio.core.Errno;
import io.hintio.core.ErrorClass;
import io.hintio.core.HintIOException;
import io.hintio.internal.mount.Cancellation;
import io.hintio.internal.mount.Location;
import io.hintio.internal.mount.Locator;
import io.hintio.internal.mount.Mount;
import io.hintio.internal.mount.NameCall;
import io.hintio.internal.runtime.Ending;
import io.hintio.internal.runtime.Failures;
import io.hintio.internal.runtime.Loop;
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
import java.util.concurrent.CompletableFuture;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.FluxSink;
import reactor.core.publisher.Mono;

/**
 * Visits the entries of a directory or a tree, with many calls in flight and a bounded number of entries in memory. It
 * reads the deepest directory first, which keeps the number of waiting directories small. It spreads its calls over the
 * open directories in turn, since a kernel or a server may serve the calls for one directory one after another. Only
 * the caller's loop touches its state.
 */
final class TreeWalk<T> {
    /** The most entries that have been read and not yet passed on. */
    private static final int MAX_HELD = 32 * WalkedDirectory.BATCH;

    /** On a local disk, handing a call to a thread costs more than the call, so a thread visits this many at once. */
    private static final int LOCAL_VISITS_PER_CALL = 64;

    private final Locator locator;
    private final WalkedDirectory top;
    private final Namespace namespace;
    private final Visitor<T> visitor;
    private final Options options;
    private final Loop loop;
    private final FluxSink<T> sink;
    private final Cancellation cancellation = new Cancellation();
    private final CompletableFuture<Void> ended = new CompletableFuture<>();

    private final Queue<WalkedDirectory> unread =
            new PriorityQueue<>(Comparator.comparingInt(directory -> -directory.depth));
    private final Queue<WalkedDirectory> withEntries = new ArrayDeque<>();
    private final Queue<WalkedDirectory> done = new ArrayDeque<>();
    private final Set<WalkedDirectory> open = new HashSet<>();
    private final Queue<T> results = new ArrayDeque<>();
    private int held;
    private int calls;
    private int reads;
    private boolean statted;
    private boolean advancing;
    private boolean stopped;
    private @Nullable Throwable failure;

    /**
     * How one walk behaves.
     *
     * @param operation the name of the walk in its errors
     * @param skipped if not null, gets each failure below the top directory, and the walk goes on. Otherwise such a
     *     failure ends the walk.
     */
    record Options(String operation, int maxCalls, @Nullable Consumer<? super HintIOException> skipped) {}

    TreeWalk(Locator locator, Place top, Visitor<T> visitor, Options options, Loop loop, FluxSink<T> sink) {
        this.locator = locator;
        this.namespace = top.driver().namespace();
        this.visitor = visitor;
        this.options = options;
        this.loop = loop;
        this.sink = sink;
        this.top = new WalkedDirectory(null, top.location(), namespace);
        unread.add(this.top);
    }

    /** Completes when no call is in flight and no directory is open. */
    CompletableFuture<Void> start() {
        sink.onCancel(() -> stop(null));
        sink.onRequest(count -> loop.signal(this::advance));
        loop.signal(this::advance);
        return ended;
    }

    /** From any thread: makes no more calls, and ends with this failure unless the subscriber has cancelled. */
    void stop(@Nullable Throwable cause) {
        loop.signal(() -> {
            if (!stopped) {
                stopped = true;
                failure = cause;
                cancellation.cancel();
            }
            advance();
        });
    }

    private void advance() {
        if (advancing || ended.isDone()) {
            return;
        }
        advancing = true;
        try {
            boolean moved = true;
            while (moved && !stopped) {
                moved = passOnResult() || (calls < options.maxCalls && startCall());
            }
        } catch (Throwable thrown) {
            stop(thrown);
        } finally {
            advancing = false;
        }
        if (stopped) {
            closeWhenIdle();
        }
        if (calls == 0
                && open.isEmpty()
                && (stopped || (unread.isEmpty() && results.isEmpty()))
                && ended.complete(null)) {
            if (failure != null) {
                sink.error(failure);
            } else {
                sink.complete();
            }
        }
    }

    private boolean passOnResult() {
        if (results.isEmpty() || sink.requestedFromDownstream() == 0) {
            return false;
        }
        held--;
        sink.next(results.remove());
        return true;
    }

    private boolean startCall() {
        boolean mayRead = !unread.isEmpty()
                && held + WalkedDirectory.BATCH <= MAX_HELD
                && reads + withEntries.size() < options.maxCalls;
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
        await(
                location.mount()
                        .call(NameCall.LIST, location.path(), cancellation, () -> directory.read(visitor.deletes())),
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
        Mono<List<Attempt<T>>> attempts = mount.call(kind, first.path(), cancellation, () -> {
            mount.count(kind, entries.size() - 1);
            return entries.stream().map(entry -> attempt(directory, entry)).toList();
        });
        await(
                attempts,
                (made, refusal) -> (made != null
                                ? made.stream()
                                : entries.stream().map(entry -> new Attempt<T>(entry, null, refusal)))
                        .forEach(attempt -> take(directory, attempt)));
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
        if (!visitor.deletes()) {
            locator.noteDirectory(entry);
        }
        parent.unfinished++;
        unread.add(new WalkedDirectory(parent, entry, namespace));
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
        Mono<Boolean> left = visitor.deletes()
                ? location.mount().call(NameCall.DELETE, location.path(), cancellation, directory::delete)
                : requireUnmoved(directory).then(close(directory)).thenReturn(true);
        await(left, (gone, failed) -> {
            if (gone == null) {
                stop(Failures.during(options.operation, location.path().toString(), requireNonNull(failed)));
            } else if (!gone) {
                directory.unfinished = 1;
                unread.add(directory);
            } else {
                open.remove(directory);
                if (directory.parent != null) {
                    finishPart(directory.parent);
                }
            }
        });
    }

    /**
     * Fails if the top was moved. The walk's paths then lead nowhere, and a driver that reads attributes by path has
     * taken every entry for vanished.
     */
    private Mono<Void> requireUnmoved(WalkedDirectory directory) {
        if (directory.parent != null || !statted) {
            return Mono.empty();
        }
        Path path = directory.location.path();
        return directory.location.mount().call(NameCall.LIST, path, cancellation, () -> {
            if (directory.hasMoved()) {
                throw new HintIOException(
                        ErrorClass.NO_SUCH_FILE, path + " was moved or deleted while it was being listed");
            }
            return null;
        });
    }

    /** Closes the open directories once no call is in flight, since such a call may be using any of them. */
    private void closeWhenIdle() {
        if (calls == 0) {
            List<WalkedDirectory> all = List.copyOf(open);
            open.clear();
            all.forEach(directory -> await(close(directory), (nothing, failed) -> {}));
        }
    }

    private Mono<Void> close(WalkedDirectory directory) {
        return directory.location.mount().finish(NameCall.CLOSEDIR, directory.location.path(), directory::close);
    }

    private void report(Path path, Throwable cause) {
        HintIOException named = Failures.during(options.operation, path.toString(), cause);
        if (options.skipped == null) {
            stop(named);
        } else if (!stopped) {
            options.skipped.accept(named);
        }
    }

    /** Goes on with the call's value or its failure, on the loop and never before this returns. */
    private <R> void await(Mono<R> call, BiConsumer<@Nullable R, @Nullable Throwable> then) {
        calls++;
        Ending.of(
                () -> call,
                (value, failed) -> loop.executeFairly(() -> {
                    calls--;
                    try {
                        then.accept(value, failed);
                    } catch (Throwable thrown) {
                        stop(thrown);
                    }
                    advance();
                }));
    }
}
