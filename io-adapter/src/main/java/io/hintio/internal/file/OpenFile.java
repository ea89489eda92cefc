package io.hintio.internal.file;

import static java.util.Objects.requireNonNull;

import io.hintio.core.Errno;
import io.hintio.core.ErrorClass;
import io.hintio.core.HintIOException;
import io.hintio.core.Info;
import io.hintio.core.Mode;
import io.hintio.core.internal.hints.MergedHints;
import io.hintio.internal.runtime.Failures;
import io.hintio.internal.runtime.Loop;
import io.hintio.internal.runtime.Resources;
import io.hintio.internal.runtime.WaitingCaller;
import io.hintio.spi.DriverFile;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;

/**
 * One rank's open file. Any thread may call {@link #submit} and the accessors of final or volatile state. Only the
 * file's loop may use the rest.
 */
public final class OpenFile {
    final Schedule schedule;
    final CallQueue calls;
    final CacheRefresh cacheRefresh = new CacheRefresh(this);
    final Faults faults = new Faults();
    final StagingTurns stagingTurns = new StagingTurns();

    private final FileSpec spec;
    private final Resources resources;
    private final RangeLocks locks;
    private final AppendTurn appendTurn = new AppendTurn(this);
    private final Counters counters = new Counters();
    private final AtomicInteger pending = new AtomicInteger();
    private final AtomicInteger hopping = new AtomicInteger();
    private volatile MergedHints hints;
    private volatile Map<String, String> refused = Map.of();
    private volatile @Nullable Descriptors descriptors;
    private volatile Info layout = Info.empty();
    private volatile boolean closing;
    private volatile boolean atomic;
    private volatile @Nullable LoneCalls loneCalls;
    private volatile @Nullable WaitingCaller closer;

    private @Nullable Mono<Descriptors> deferredOpen;
    private @Nullable DirectIo directIo;
    private boolean pipe;
    private long knownSize;
    private long pipeRead;
    private long pipeWritten;
    boolean directorySynced;

    private OpenFile(FileSpec spec, Resources resources, MergedHints hints) {
        this.spec = spec;
        this.resources = resources;
        this.hints = hints;
        this.schedule = new Schedule(this, spec.driver().queueDepth());
        this.calls = new CallQueue(spec);
        this.locks = new RangeLocks(this, spec.locking());
    }

    /** A file whose descriptors are open. */
    public static OpenFile of(FileSpec spec, Resources resources, MergedHints hints, Descriptors descriptors) {
        OpenFile file = new OpenFile(spec, resources, hints);
        file.adopt(descriptors);
        return file;
    }

    /** A file that opens its descriptors when the first operation that is not a parent needs them. */
    public static OpenFile deferred(FileSpec spec, Resources resources, MergedHints hints, Mono<Descriptors> open) {
        OpenFile file = new OpenFile(spec, resources, hints);
        file.deferredOpen = open;
        return file;
    }

    /** Queues a user's operation, or refuses it. The outcome is told once, on the loop unless that has ended. */
    public void submit(Operation operation, Outcome outcome) {
        operation.outcome = outcome;
        boolean overloaded = pending.incrementAndGet() > resources.maxQueued();
        if (hasTurn()) {
            admit(operation, overloaded);
            return;
        }
        try {
            inOrder(() -> admit(operation, overloaded));
        } catch (RejectedExecutionException ended) {
            tell(operation, 0, named(operation, closedFailure()));
        }
    }

    void submitChild(Operation operation, Outcome outcome) {
        operation.outcome = outcome;
        pending.incrementAndGet();
        schedule.add(operation);
    }

    /** Runs the task on the loop, after every call that any thread made before this one. */
    public void inOrder(Runnable task) {
        if (hasTurn()) {
            task.run();
            return;
        }
        hopping.incrementAndGet();
        loop().execute(() -> {
            hopping.decrementAndGet();
            task.run();
        });
    }

    private boolean hasTurn() {
        return loop().inLoop() && hopping.get() == 0;
    }

    private void admit(Operation operation, boolean overloaded) {
        HintIOException refusal = refusal(operation, overloaded);
        if (refusal == null) {
            schedule.add(operation);
            return;
        }
        HintIOException failure = named(operation, refusal);
        boolean couldHaveRun = refusal.errorClass() == ErrorClass.OVERLOADED || Failures.is(refusal, Errno.ETIMEDOUT);
        if (operation.kind.writes() && couldHaveRun) {
            faults.writeEnded(operation, failure, false);
        }
        tell(operation, 0, failure);
    }

    private @Nullable HintIOException refusal(Operation operation, boolean overloaded) {
        boolean reads = operation.kind == Operation.Kind.READ || operation.kind == Operation.Kind.READING_PARENT;
        if (closing) {
            return closedFailure();
        } else if (operation.start < 0) {
            return new HintIOException(ErrorClass.ARG, "the offset " + operation.start + " is negative");
        } else if (operation.end < operation.start) {
            return new HintIOException(ErrorClass.ARG, "the length is negative or reaches past the largest offset");
        } else if (reads && spec.has(Mode.WRITE)) {
            return new HintIOException(ErrorClass.ACCESS, "the file was opened for writing only");
        } else if (operation.kind.writes() && spec.has(Mode.READ)) {
            return readOnlyFailure();
        } else if (overloaded) {
            String reason = resources.maxQueued() + " operations are unfinished (HINTIO_MAX_QUEUED)";
            return new HintIOException(ErrorClass.OVERLOADED, reason);
        }
        return calls.refusal();
    }

    static HintIOException readOnlyFailure() {
        return new HintIOException(ErrorClass.READ_ONLY, "the file was opened for reading only");
    }

    private static HintIOException closedFailure() {
        return new HintIOException(ErrorClass.CLOSED, "the file is closed");
    }

    void finish(Operation operation, long result, @Nullable HintIOException cause) {
        HintIOException failure = cause == null ? null : named(operation, cause);
        if (operation.kind.writes()) {
            faults.writeEnded(operation, failure, closing);
        }
        tell(operation, result, failure);
    }

    private void tell(Operation operation, long result, @Nullable HintIOException failure) {
        pending.decrementAndGet();
        Loop.guarded(operation::release);
        Loop.guarded(() -> requireNonNull(operation.outcome).ended(result, failure));
    }

    private HintIOException named(Operation operation, HintIOException failure) {
        return Failures.during(operation.name, spec.name(), failure);
    }

    /** Whether operations can start. If the file's open was deferred, the first call of this method starts it. */
    boolean readyForCalls() {
        Mono<Descriptors> open = deferredOpen;
        if (open != null) {
            deferredOpen = null;
            open.subscribe(
                    opened -> loop().execute(() -> {
                        adopt(opened);
                        schedule.advance();
                    }),
                    failure -> loop().execute(() -> {
                        faults.breakFile(Failures.during("open", spec.name(), failure));
                        schedule.advance();
                    }));
        }
        return descriptors != null || brokenBy() != null;
    }

    private void adopt(Descriptors opened) {
        calls.serve(opened);
        DriverFile direct = opened.direct();
        directIo = direct == null
                ? null
                : new DirectIo(this, direct, opened.refused().keySet());
        pipe = opened.buffered().kind() == DriverFile.Kind.PIPE;
        knownSize = opened.buffered().sizeAtOpen();
        opened.refused().forEach(this::refuse);
        opened.buffered().refusedHints().forEach(this::refuse);
        if (spec.fileSystem().driverSetsLayouts()) {
            layout = opened.buffered().layout();
        }
        descriptors = opened;
    }

    /** Records that a hint cannot be honoured, and warns the first time. */
    public void refuse(String hint, String reason) {
        if (!refused.containsKey(hint)) {
            Map<String, String> more = new LinkedHashMap<>(refused);
            more.put(hint, reason);
            refused = more;
            hints.warnRefused(hint, reason);
        }
    }

    /** Refuses every later operation, and ends the streams. */
    void beginClosing() {
        refuseNewCalls();
        schedule.fileClosing();
    }

    /** From any thread: refuses every later operation and lone call. */
    void refuseNewCalls() {
        closing = true;
        LoneCalls lone = loneCalls;
        if (lone != null) {
            lone.fileClosing();
        }
    }

    /** The calls of callers that block. From any thread. Made on demand, since most files have no such caller. */
    public LoneCalls loneCalls() {
        LoneCalls known = loneCalls;
        return known != null ? known : makeLoneCalls();
    }

    private synchronized LoneCalls makeLoneCalls() {
        LoneCalls made = Objects.requireNonNullElseGet(loneCalls, () -> new LoneCalls(this));
        loneCalls = made;
        if (closing) {
            made.fileClosing();
        }
        return made;
    }

    @Nullable
    LoneCalls loneCallsIfAny() {
        return loneCalls;
    }

    /** Names the caller that will wait for the close, so that the close can run on its thread. From any thread. */
    public void closeOn(WaitingCaller caller) {
        closer = caller;
    }

    @Nullable
    WaitingCaller closer() {
        return closer;
    }

    void checkPipePosition(boolean write, long position) {
        if (pipe && position != (write ? pipeWritten : pipeRead)) {
            throw new HintIOException(Errno.ESPIPE);
        }
    }

    void moved(boolean write, long end) {
        knownSize = Math.max(knownSize, end);
        if (write) {
            pipeWritten = end;
        } else {
            pipeRead = end;
        }
    }

    void resized(long size) {
        knownSize = size;
    }

    @Nullable
    HintIOException brokenBy() {
        return faults.brokenBy();
    }

    @Nullable
    DirectIo directIo() {
        return directIo;
    }

    boolean canReadBack() {
        Descriptors open = descriptors;
        return open == null || (open.readable() && open.buffered().kind() == DriverFile.Kind.REGULAR);
    }

    void apply(MergedHints changed) {
        hints = changed;
    }

    void setAtomic(boolean atomic) {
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

    /** Why new work on this file must fail at once, or null. From any thread. */
    public @Nullable HintIOException stall() {
        return calls.refusal();
    }

    public boolean isPipe() {
        return pipe;
    }

    public boolean isAtomic() {
        return atomic;
    }

    public boolean isClosing() {
        return closing;
    }

    public FileSpec spec() {
        return spec;
    }

    public Loop loop() {
        return spec.loop();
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

    /** The hints that this file cannot honour, each with the reason. */
    public Map<String, String> refused() {
        return refused;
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

    public int pendingOperations() {
        return pending.get();
    }
}
