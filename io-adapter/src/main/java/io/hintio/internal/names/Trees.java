package io.hintio.internal.names;

import io.hintio.core.Errno;
import io.hintio.core.ErrorClass;
import io.hintio.core.FileInfo;
import io.hintio.core.HintIOException;
import io.hintio.internal.mount.Caller;
import io.hintio.internal.mount.FileName;
import io.hintio.internal.mount.Locator;
import io.hintio.internal.mount.NameCall;
import io.hintio.internal.runtime.Failures;
import io.hintio.internal.threads.Waiting;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Lists, walks and deletes directories. One method locates the top and gives a {@link Walk}, and another runs that. */
public final class Trees {
    private final NameOperations names;
    private final Locator locator;
    private final int maxCalls;

    // Guarded by this.
    private final Set<TreeWalk<?>> unfinished = new HashSet<>();
    private boolean closed;

    /** {@code maxCalls} is the most calls that one walk has in flight. */
    public Trees(NameOperations names, Locator locator, int maxCalls) {
        this.names = names;
        this.locator = locator;
        this.maxCalls = maxCalls;
    }

    public Walk<Path> names(FileName directory, Caller caller) {
        return new Walk<>(names.placeBehindLinks(directory, caller), Visitor.PATHS, "list", null);
    }

    public Walk<FileInfo> list(FileName directory, Caller caller) {
        return new Walk<>(names.placeBehindLinks(directory, caller), Visitor.attributes(false), "list", null);
    }

    /** With {@code skipped}, a failure below the top goes there and the rest of the tree is still walked. */
    public Walk<FileInfo> walk(FileName top, @Nullable Consumer<? super HintIOException> skipped, Caller caller) {
        return new Walk<>(names.placeBehindLinks(top, caller), Visitor.attributes(true), "walk", skipped);
    }

    /** Deletes a file or a link, and gives null. For a directory it gives the walk that deletes it and all below it. */
    public @Nullable Walk<Void> delete(FileName name, Caller caller) {
        Place top = names.place(name, caller);
        requireOwnName(name, top.location().path());
        try {
            top.change(NameCall.DELETE, caller, (namespace, path) -> {
                if (name.demandsDirectory() && namespace.statTarget(path).kind() != FileInfo.Kind.DIRECTORY) {
                    throw new HintIOException(Errno.ENOTDIR);
                }
                namespace.deleteFile(path);
            });
            names.noteChange(top.location());
            return null;
        } catch (HintIOException failure) {
            if (!Failures.is(failure, Errno.EISDIR)) {
                throw failure;
            }
        }
        // The delete must stop at mount points, which are recognised by their real paths. So the cached links on the
        // way are dropped first, in case one is out of date. The kernel has just gone that way, so it does not hang.
        locator.directories().forgetWayTo(top.location());
        Place directory = names.place(name, caller.stayingOnItsMount());
        if (locator.isMountPoint(directory.location())) {
            throw TreeWalk.mountPointFailure();
        }
        return new Walk<>(directory, Visitor.DELETE, "delete", null);
    }

    /**
     * Refuses the root, an empty name, "." and "..". Such a directory could be emptied but never removed, and is seldom
     * what the caller meant.
     */
    private static void requireOwnName(FileName name, Path path) {
        if (name.text().isEmpty() || path.getFileName() == null || path.endsWith(".") || path.endsWith("..")) {
            throw new HintIOException(
                    ErrorClass.ARG, "the root, an empty name, . and .. are not deleted; give the directory's own name");
        }
    }

    /** Makes a walk ready. It starts when it is first {@linkplain TreeWalk#wake woken}. */
    public synchronized <T> TreeWalk<T> begin(Walk<T> walk, TreeWalk.Receiver<T> receiver) {
        if (closed) {
            throw Failures.instanceClosed();
        }
        TreeWalk<T> running = new TreeWalk<>(locator, walk, maxCalls, receiver, ended -> {
            if (walk.visitor.deletes()) {
                names.noteChange(walk.top.location());
            }
            forget(ended);
        });
        unfinished.add(running);
        return running;
    }

    /** Runs a walk on this thread, for a caller that blocks. It ends early if that caller is cancelled. */
    public <T> void run(Walk<T> walk, Consumer<T> each, Caller caller) {
        BlockingReceiver<T> receiver = new BlockingReceiver<>(each);
        receiver.serve(begin(walk, receiver), caller);
    }

    /** Opens the top of a walk of {@link #names}, for a caller that blocks and takes the entries one at a time. */
    public DirectoryReader open(Walk<Path> walk) {
        return new DirectoryReader(walk, locator);
    }

    private synchronized void forget(TreeWalk<?> ended) {
        unfinished.remove(ended);
        notifyAll();
    }

    /** Ends every walk with {@code CLOSED}. */
    public void stopAll() {
        List<TreeWalk<?>> all;
        synchronized (this) {
            closed = true;
            all = List.copyOf(unfinished);
        }
        all.forEach(walk -> walk.stop(Failures.instanceClosed()));
    }

    /** Waits until the walks have closed their directories. */
    public synchronized void awaitAll() {
        Waiting.until(this, unfinished::isEmpty);
    }
}
