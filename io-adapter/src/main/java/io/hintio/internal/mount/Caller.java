package io.hintio.internal.mount;

import io.hintio.core.Errno;
import io.hintio.core.HintIOException;
import io.hintio.internal.runtime.Work;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Whoever runs a plain method, and so makes its calls about names. A caller that blocks makes them on its own thread,
 * and never waits for a turn.
 *
 * <p>A reactive caller has no thread. Its method starts on the subscriber's, where it may only compute. When it is about
 * to call a mount on which it has no turn, it is broken off, queued on that mount, and run again from its start. So no
 * thread ever waits for a turn, and a hung mount holds only its own. A method must therefore reach its last mount before
 * it has any effect. What it has looked up on the way is remembered here.
 */
public final class Caller {
    private static final Caller BLOCKING = new Caller(null, true);

    private final @Nullable Caller origin;
    private final boolean blocks;
    private volatile boolean cancelled;

    // One run of the method at a time uses these.
    @Nullable
    MountQueue turn;

    private @Nullable Map<List<Object>, Found> lookedUp;
    private boolean metLink;

    private Caller(@Nullable Caller origin, boolean blocks) {
        this.origin = origin;
        this.blocks = blocks;
    }

    public static Caller blocking() {
        return BLOCKING;
    }

    static Caller reactive() {
        return new Caller(null, false);
    }

    /** Makes one call on the mount, unless the caller has cancelled or the mount refuses new calls. */
    public <T extends @Nullable Object> T call(Mount mount, NameCall kind, Path path, Work<T> work) {
        moveTo(mount.queue(), kind, path);
        if (isCancelled()) {
            throw cancelledFailure();
        }
        HintIOException refusal = blocks ? mount.queue().refusal() : null;
        if (refusal != null) {
            throw refusal;
        }
        return mount.finish(kind, path, work);
    }

    /** Returns only on a thread that may block. For a reactive caller that is a thread of this queue. */
    public void moveTo(MountQueue queue, NameCall kind, Path path) {
        if (!blocks && turn != queue) {
            throw new Requeued(queue, kind, path);
        }
    }

    /** Returns only on a thread that may block, for work that cannot hang. Any turn will do, or else one of this queue. */
    void requireThread(MountQueue queue) {
        if (turn == null) {
            moveTo(queue, NameCall.CONFIGURATION, Path.of(""));
        }
    }

    /**
     * As {@link #moveTo}, for a method that calls several mounts between its effects. It goes on as a caller that blocks,
     * so the queue must be none of those mounts'.
     */
    public Caller settleOn(MountQueue queue, NameCall kind, Path path) {
        moveTo(queue, kind, path);
        return stayingOnItsMount();
    }

    /** For a method that has had its first call: the caller for the rest of it, which is never broken off. */
    public Caller stayingOnItsMount() {
        return blocks ? this : new Caller(this, true);
    }

    /** Whether it is a program's own thread that waits, and not one that hintio has lent to a reactive caller. */
    public boolean isBlocking() {
        return blocks && origin == null;
    }

    /** Whether an earlier run found that the method's name is a link, so that this one need not try it as it is. */
    public boolean hasMetLink() {
        return metLink;
    }

    public void noteLink() {
        if (!blocks) {
            metLink = true;
        }
    }

    Found lookUp(Mount mount, Path path, Supplier<Found> lookUp) {
        if (blocks) {
            return lookUp.get();
        }
        lookedUp = lookedUp != null ? lookedUp : new HashMap<>();
        return lookedUp.computeIfAbsent(List.of(mount, path), unknown -> lookUp.get());
    }

    void cancel() {
        cancelled = true;
    }

    public boolean isCancelled() {
        return cancelled || (origin != null && origin.cancelled);
    }

    public static HintIOException cancelledFailure() {
        return new HintIOException(Errno.ECANCELED);
    }

    /** Breaks a method off. It is no {@link HintIOException}, so the methods let it pass. */
    public static final class Requeued extends RuntimeException {
        private static final long serialVersionUID = 1L;

        final transient MountQueue queue;
        final NameCall kind;
        final transient Path path;

        private Requeued(MountQueue queue, NameCall kind, Path path) {
            super(null, null, false, false);
            this.queue = queue;
            this.kind = kind;
            this.path = path;
        }
    }
}
