package io.hintio.internal.file;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElseGet;

import io.hintio.core.Errno;
import io.hintio.core.ErrorClass;
import io.hintio.core.HintIOException;
import io.hintio.core.Info;
import io.hintio.core.Mode;
import io.hintio.core.internal.hints.MergedHints;
import io.hintio.core.internal.text.Logs;
import io.hintio.internal.mount.Caller;
import io.hintio.internal.mount.MountQueue;
import io.hintio.internal.threads.Waiting;
import io.hintio.spi.DriverFile;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The state of one rank's open file, which any thread may use. The rules that work on it are plain methods, such as those
 * of {@link Controls} and {@link Transfer}. A caller that blocks reaches them through {@link #calls}, and the reactive API
 * through the file's {@link Order}.
 */
public final class OpenFile {
    final CacheRefresh cacheRefresh = new CacheRefresh(this);

    private final FileSpec spec;
    private final Resources resources;
    private final Faults faults = new Faults();
    private final Counters counters = new Counters();
    private final RangeLocks locks;
    private final AppendTurn appendTurn = new AppendTurn(this);
    private final CallsInFlight inFlight = new CallsInFlight();
    private final FileCalls calls = new FileCalls(this, inFlight);
    private final AtomicLong sequence = new AtomicLong();

    private volatile MergedHints hints;
    private volatile Map<String, String> refused = Map.of();
    private volatile @Nullable Descriptors descriptors;
    private volatile @Nullable Function<Caller, Descriptors> deferredOpen;
    private volatile @Nullable DirectIo directIo;
    private volatile Info layout = Info.empty();
    private volatile @Nullable Supplier<Info> unreadLayout;
    private volatile @Nullable Order order;
    private volatile @Nullable Closing closing;
    private volatile boolean atomic;
    private volatile boolean pipe;
    private volatile long knownSize;
    private volatile long pipeRead;
    private volatile long pipeWritten;
    volatile boolean directorySynced;

    private OpenFile(FileSpec spec, Resources resources, MergedHints hints) {
        this.spec = spec;
        this.resources = resources;
        this.hints = hints;
        this.locks = new RangeLocks(this, spec.locking());
    }

    /** A file whose descriptors are open. */
    public static OpenFile of(FileSpec spec, Resources resources, MergedHints hints, Descriptors descriptors) {
        OpenFile file = new OpenFile(spec, resources, hints);
        file.adopt(descriptors);
        return file;
    }

    /** A rank's file whose descriptors are opened only if an operation needs them. */
    public static OpenFile deferred(
            FileSpec spec, Resources resources, MergedHints hints, Function<Caller, Descriptors> open) {
        OpenFile file = new OpenFile(spec, resources, hints);
        file.deferredOpen = open;
        return file;
    }

    /** Opens the descriptors of a deferred file, which must then be {@linkplain #adopt adopted}. */
    public Descriptors openDeferred(Caller caller) {
        return requireNonNull(deferredOpen).apply(caller);
    }

    public void adopt(Descriptors opened) {
        DriverFile buffered = opened.buffered();
        DriverFile direct = opened.direct();
        if (direct != null) {
            directIo = new DirectIo(this, direct, opened.refused().keySet());
        }
        pipe = buffered.kind() == DriverFile.Kind.PIPE;
        knownSize = buffered.sizeAtOpen();
        refuseAll(opened.refused());
        refuseAll(buffered.refusedHints());
        if (spec.fileSystem().driverSetsLayouts()) {
            layout = buffered.layout();
        }
        descriptors = opened;
    }

    private void refuseAll(Map<String, String> reasons) {
        if (!reasons.isEmpty()) {
            reasons.forEach(this::refuse);
        }
    }

    /** Records that a hint cannot be honoured, and warns the first time. */
    public void refuse(String hint, String reason) {
        synchronized (this) {
            if (refused.containsKey(hint)) {
                return;
            }
            Map<String, String> more = new LinkedHashMap<>(refused);
            more.put(hint, reason);
            refused = more;
        }
        hints.warnRefused(hint, reason);
    }

    /** Why a new call on these bytes is wrong in itself, or null. */
    public @Nullable HintIOException misuse(boolean reads, boolean writes, long start, long end) {
        if (closing != null) {
            return closedFailure();
        } else if (start < 0) {
            return new HintIOException(ErrorClass.ARG, "the offset " + start + " is negative");
        } else if (end < start) {
            return new HintIOException(ErrorClass.ARG, "the length is negative or reaches past the largest offset");
        } else if (reads && spec.has(Mode.WRITE)) {
            return new HintIOException(ErrorClass.ACCESS, "the file was opened for writing only");
        }
        return writes && spec.has(Mode.READ) ? readOnlyFailure() : null;
    }

    /** Why new work on this file must fail at once although it is right, or null. */
    public @Nullable HintIOException stall() {
        return queue().refusal();
    }

    static HintIOException readOnlyFailure() {
        return new HintIOException(ErrorClass.READ_ONLY, "the file was opened for reading only");
    }

    public static HintIOException closedFailure() {
        return new HintIOException(ErrorClass.CLOSED, "the file is closed");
    }

    /** Refuses every later call, and begins to wait for those in flight. It does not block. */
    public Closing beginClosing() {
        Closing begun;
        synchronized (this) {
            if (closing != null) {
                return closing;
            }
            begun = new Closing(this);
            closing = begun;
        }
        begun.settle();
        return begun;
    }

    /** Ends the waits of callers that block on a pipe, whose other end may never answer. */
    public void endBlockedPipeCalls() {
        if (pipe && inFlight.count() > 0) {
            Controls.performPatiently(descriptors().buffered()::stopWaiting);
        }
    }

    /** The file's order, which is made the first time that the reactive API is used on it. */
    public synchronized Order orderOrElse(Supplier<Order> first) {
        Order known = requireNonNullElseGet(order, first);
        order = known;
        return known;
    }

    @Nullable
    Order order() {
        return order;
    }

    /** The next place among the file's operations, by which a write repairs only earlier ones. */
    public long nextSequence() {
        return sequence.getAndIncrement();
    }

    void checkPipePosition(boolean write, long position) {
        if (pipe && position != (write ? pipeWritten : pipeRead)) {
            throw new HintIOException(Errno.ESPIPE);
        }
    }

    void moved(boolean write, long end) {
        if (end > knownSize) {
            knownSize = end;
        }
        if (pipe && write) {
            pipeWritten = end;
        } else if (pipe) {
            pipeRead = end;
        }
    }

    void resized(long size) {
        knownSize = size;
    }

    public @Nullable HintIOException brokenBy() {
        return faults.brokenBy();
    }

    public @Nullable DirectIo directIo() {
        return directIo;
    }

    /** Whether every transfer goes through the page cache of a local disk. */
    public boolean usesLocalCache() {
        return spec().volume().isLocal() && directIo == null;
    }

    boolean canReadBack() {
        Descriptors open = descriptors;
        return open == null || (open.readable() && isRegular());
    }

    public boolean isRegular() {
        return descriptors().buffered().kind() == DriverFile.Kind.REGULAR;
    }

    /** Whether a size, advice or a lock needs no thread: the driver says so, and nothing has to be refreshed or opened. */
    public boolean answersAtOnce() {
        Descriptors open = descriptors();
        return open.buffered().answersAtOnce() && open.borrowedLocks() == null && !spec.cacheMayGoStale();
    }

    /** Where its calls wait for a thread. A pipe's wait for another program and not for the storage. */
    public MountQueue queue() {
        return pipe ? spec.mount().pipeQueue() : spec.mount().queue();
    }

    public void apply(MergedHints changed) {
        hints = changed;
    }

    public void setAtomic(boolean atomic) {
        this.atomic = atomic;
    }

    /** Whether the descriptors were opened, which under a deferred open may never happen. */
    public boolean hasDescriptors() {
        return descriptors != null;
    }

    public Descriptors descriptors() {
        return requireNonNull(descriptors);
    }

    /** The size as far as this handle has seen it. Others may have changed it. */
    public long knownSize() {
        return knownSize;
    }

    public boolean isPipe() {
        return pipe;
    }

    public boolean isAtomic() {
        return atomic;
    }

    public boolean isClosing() {
        return closing != null;
    }

    public FileSpec spec() {
        return spec;
    }

    public Resources resources() {
        return resources;
    }

    public MergedHints hints() {
        return hints;
    }

    /** The striping that a shared file really has, under the hints' names. It may differ from what they asked for. */
    public Info layout() {
        return layout;
    }

    public void setLayout(Info layout) {
        this.layout = layout;
    }

    /** Leaves the {@link #layout} unknown until {@link #learnLayout}. */
    public void setLayoutLater(Supplier<Info> reading) {
        unreadLayout = reading;
    }

    /** Reads a layout that was left for later, unless this thread must not block or the file takes no more calls. */
    public void learnLayout() {
        Supplier<Info> reading = unreadLayout;
        if (reading != null && !Waiting.isForbidden()) {
            try {
                layout = calls.control("read the layout of", Order.Kind.AFTER_WRITES, reading::get);
                unreadLayout = null;
            } catch (HintIOException refused) {
                Logs.of(OpenFile.class).debug("The layout stays unknown", refused);
            }
        }
    }

    /** The hints that this file cannot honour, each with the reason. */
    public Map<String, String> refused() {
        return refused;
    }

    public FileCalls calls() {
        return calls;
    }

    public CallsInFlight callsInFlight() {
        return inFlight;
    }

    public Faults faults() {
        return faults;
    }

    public AppendTurn appendTurn() {
        return appendTurn;
    }

    public RangeLocks locks() {
        return locks;
    }

    public Counters counters() {
        return counters;
    }

    /** How many calls and operations of either kind of caller are unfinished. */
    public int unfinishedWork() {
        return inFlight.count() + pendingOperations();
    }

    /** How many operations of the reactive API are unfinished. */
    public int pendingOperations() {
        Order known = order;
        return known == null ? 0 : known.pendingOperations();
    }
}
