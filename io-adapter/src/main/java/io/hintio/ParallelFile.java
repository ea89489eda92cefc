package io.hintio;

import io.hintio.core.ErrorClass;
import io.hintio.core.FileAttributes;
import io.hintio.core.HintIOException;
import io.hintio.core.Hints;
import io.hintio.core.Info;
import io.hintio.core.Mode;
import io.hintio.core.Range;
import io.hintio.core.Segment;
import io.hintio.core.Stats;
import io.hintio.core.View;
import io.hintio.internal.collective.ReactiveSession;
import io.hintio.internal.collective.Team;
import io.hintio.internal.collective.TeamHandle;
import io.hintio.internal.memory.BufferMemory;
import io.hintio.internal.memory.BytesMemory;
import io.hintio.internal.memory.Loans;
import io.hintio.internal.open.Handle;
import io.hintio.internal.reactive.Adapter;
import io.hintio.internal.reactive.Cleanup;
import io.hintio.internal.reactive.ControlOperations;
import io.hintio.internal.reactive.FileHandle;
import io.hintio.internal.reactive.Loop;
import io.hintio.internal.reactive.LoopFile;
import io.hintio.internal.reactive.Operation;
import io.hintio.internal.reactive.OperationMono;
import io.hintio.internal.reactive.RangeOperation;
import io.hintio.internal.reactive.ReadAhead;
import io.hintio.internal.reactive.Sieving;
import io.hintio.internal.reactive.StreamCursor;
import io.hintio.internal.reactive.WriteBehind;
import io.hintio.internal.runtime.Failures;
import io.hintio.internal.runtime.Platform;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.function.Supplier;
import net.openhft.chronicle.bytes.Bytes;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Publisher;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/**
 * An open file. Any thread may call it, and many operations may be in flight at once.
 *
 * <p>Unless a method says otherwise:
 *
 * <ul>
 *   <li><b>Work starts</b> at subscription, anew each time, with the buffer's position as it is then.
 *   <li><b>Signals</b> come on the file's event loop, so a subscriber must not block. An error is a {@link
 *       HintIOException}; only a refused argument may be signalled on the subscriber's own thread.
 *   <li><b>A buffer is lent</b> until the signal. On success its position has moved past the bytes transferred.
 *   <li><b>Cancel</b> stops the signals but not a call that the kernel has begun. The buffer stays lent until {@link
 *       #settled} or {@link #close} completes. A cancelled or failed write leaves its own range undefined, and later
 *       operations on that range wait for it.
 * </ul>
 *
 * Operations that overlap and are in flight together are not ordered. Gaps that were never written read as zeros.
 *
 * <p>On a file that a group opened, the methods marked <b>collective</b> are called by every rank, in the same order.
 * They run one at a time and give all ranks the same outcome. Cancelling one breaks the group, and
 * later writes to bytes that another rank may still change are then refused. On a file opened alone they keep their
 * order too, and are otherwise ordinary calls.
 */
public final class ParallelFile extends TeamHandle {
    private final Handle handle;
    private final boolean shared;
    /** For a file that was opened without a group, this stays null until a call needs a team. */
    private volatile @Nullable Team team;

    ParallelFile(Handle handle, LoopFile file) {
        super(file, new StreamCursor(file));
        this.handle = handle;
        this.team = handle.session() instanceof ReactiveSession session
                ? session.team().orElse(null)
                : null;
        this.shared = team != null;
    }

    /** The name that it was opened with. */
    public String path() {
        return file().spec().name();
    }

    /** Fills the buffer, heap or direct. The count is short only at the end of the file, and 0 past it. */
    public Mono<Long> read(long offset, ByteBuffer target) {
        return reading(() -> RangeOperation.read(file(), offset, BufferMemory.target(target)));
    }

    /** Appends up to {@code length} bytes to the target, with no copy if it is off-heap. An elastic one is grown first. */
    public Mono<Long> read(long offset, Bytes<?> target, long length) {
        return reading(() -> RangeOperation.read(file(), offset, BytesMemory.target(target, length, platform())));
    }

    /**
     * Fills each segment's buffer, in any order, and gives the total count. After the signal, each buffer's position
     * shows how many bytes that segment got.
     */
    public Mono<Long> read(List<Segment> segments) {
        return reading(() -> Sieving.read(file(), segments));
    }

    /** Fills the buffer with the view's first bytes, sieving as the hints allow. The view must hold that many. */
    public Mono<Long> read(View view, ByteBuffer target) {
        return reading(() -> Sieving.read(file(), view, BufferMemory.target(target)));
    }

    /** As {@link #read(View, ByteBuffer)}, appending up to {@code length} bytes to the target. */
    public Mono<Long> read(View view, Bytes<?> target, long length) {
        return reading(() -> Sieving.read(file(), view, BytesMemory.target(target, length, platform())));
    }

    /**
     * The collective form of {@link #read(View, ByteBuffer)}: aggregators make a few large reads and deal the pieces
     * out. Each rank gives its own view, and its buffer may be empty.
     */
    public Mono<Long> readAll(View view, ByteBuffer target) {
        return team().together(false, () -> view, () -> BufferMemory.target(target));
    }

    /** As {@link #readAll(View, ByteBuffer)}, appending up to {@code length} bytes to the target. */
    public Mono<Long> readAll(View view, Bytes<?> target, long length) {
        return team().together(false, () -> view, () -> BytesMemory.target(target, length, platform()));
    }

    /** As {@link #read(long, ByteBuffer)}, but fails with {@code END_OF_FILE} if the file ends first. */
    public Mono<Long> readFully(long offset, ByteBuffer target) {
        return reading(() -> RangeOperation.readFully(file(), offset, BufferMemory.target(target)));
    }

    /** As {@link #read(long, Bytes, long)}, but fails with {@code END_OF_FILE} if the file ends first. */
    public Mono<Long> readFully(long offset, Bytes<?> target, long length) {
        return reading(() -> RangeOperation.readFully(file(), offset, BytesMemory.target(target, length, platform())));
    }

    /**
     * As {@link #read(List)}, but fails with {@code END_OF_FILE} if the file ends first. The buffers' positions then
     * show what was read. A retry first moves them back to where the failed attempt began.
     */
    public Mono<Long> readFully(List<Segment> segments) {
        AtomicReference<int @Nullable []> failedFrom = new AtomicReference<>();
        return Mono.defer(() -> {
            int[] rewind = failedFrom.getAndSet(null);
            int[] positions = new int[segments.size()];
            int index = 0;
            for (Segment segment : segments) {
                if (rewind != null) {
                    segment.buffer().position(rewind[index]);
                }
                positions[index++] = segment.buffer().position();
            }
            return read(segments).doOnNext(count -> {
                for (Segment segment : segments) {
                    if (segment.buffer().hasRemaining()) {
                        failedFrom.set(positions);
                        throw new HintIOException(ErrorClass.END_OF_FILE, "the file ends before this segment does")
                                .during("read", path(), segment.offset());
                    }
                }
            });
        });
    }

    /** Writes all the remaining bytes of the buffer, heap or direct, and gives their count. */
    public Mono<Long> write(long offset, ByteBuffer source) {
        return writing(() -> RangeOperation.write(file(), offset, BufferMemory.source(source)));
    }

    /** Writes all the readable bytes, with no copy if they are off-heap, and gives their count. */
    public Mono<Long> write(long offset, Bytes<?> source) {
        return writing(() -> RangeOperation.write(file(), offset, BytesMemory.source(source, platform())));
    }

    /** Writes segments that do not overlap, in any order, with one signal: the total. */
    public Mono<Long> write(List<Segment> segments) {
        return writing(() -> Sieving.write(file(), segments));
    }

    /** Writes the buffer to the view's first bytes, sieving as the hints allow. The view must hold that many. */
    public Mono<Long> write(View view, ByteBuffer source) {
        return writing(() -> Sieving.write(file(), view, BufferMemory.source(source)));
    }

    /** As {@link #write(View, ByteBuffer)}, for all the readable bytes. */
    public Mono<Long> write(View view, Bytes<?> source) {
        return writing(() -> Sieving.write(file(), view, BytesMemory.source(source, platform())));
    }

    /**
     * The collective form of {@link #write(View, ByteBuffer)}: aggregators gather the pieces into a few large writes.
     * Each rank gives its own view, and its buffer may be empty.
     */
    public Mono<Long> writeAll(View view, ByteBuffer source) {
        return team().together(true, () -> view, () -> BufferMemory.source(source));
    }

    /** As {@link #writeAll(View, ByteBuffer)}, for all the readable bytes. */
    public Mono<Long> writeAll(View view, Bytes<?> source) {
        return team().together(true, () -> view, () -> BytesMemory.source(source, platform()));
    }

    /**
     * As {@link #write(long, Publisher)}, starting where the last successful call of this method ended. The first call
     * starts at offset 0, and in mode {@code APPEND} every call starts at the end of the file. Calls that overlap in
     * time run one after another, in the order of their subscriptions. On shared storage, so do those of all handles in
     * mode {@code APPEND}. A retry writes to the offset where its failed
     * attempt began.
     */
    public Mono<Long> write(Publisher<? extends ByteBuffer> source) {
        return cursor().write(source);
    }

    /**
     * Writes the source's buffers one after another, while the producer goes on, and gives the total once all are
     * written. The source is subscribed to on the file's loop. A buffer is left untouched and is free again when
     * {@code onNext} returns, so a producer may reuse it. An error of the source is passed on after the bytes before it
     * are written.
     *
     * <p>A buffer that is too large to copy within the memory budget is written directly, before the next is requested.
     * If the producer is not on an event loop, its {@code onNext} waits for that write. An event loop must not wait, so
     * a producer there has to keep such a buffer allocated and unchanged until the next request or the end. If it
     * changes the buffer, the write fails with {@code OVERLOADED}.
     */
    public Mono<Long> write(long offset, Publisher<? extends ByteBuffer> source) {
        return WriteBehind.write(file(), offset, source);
    }

    /** The whole file; see {@link #stream(long, long)}. */
    public Flux<ByteBuffer> stream() {
        return stream(0, Long.MAX_VALUE);
    }

    /**
     * A range, or as much of it as the file has, in heap buffers that the subscriber owns. It reads a few buffers
     * ahead of demand, each of at most {@code ind_rd_buffer_size}. They are smaller while the subscriber is slow or
     * memory is scarce.
     */
    public Flux<ByteBuffer> stream(long offset, long length) {
        return ReadAhead.scan(file(), offset, length, ReadAhead.Results.COPIES, Loans::copyOf);
    }

    /** The whole file; see {@link #scan(long, long, Function)}. */
    public <T> Flux<T> scan(Function<? super ByteBuffer, ? extends T> function) {
        return scan(0, Long.MAX_VALUE, function);
    }

    /**
     * As {@link #stream(long, long)} without the copy: lends each pooled buffer to the function, in order, on the
     * file's loop, and emits the results. The loan ends when the function and the {@code onNext} that follows it have
     * returned.
     *
     * <p>The function may return the buffer itself, or a view of it, whatever operators follow:
     * {@code target.write(source.scan(buffer -> buffer))} takes the buffer over, and any other subscriber gets a copy.
     * If the function returns another object that holds the buffer, hintio cannot copy it. That buffer must not be used
     * after the loan has ended, and a write then refuses it with {@code ARG}.
     */
    public <T> Flux<T> scan(long offset, long length, Function<? super ByteBuffer, ? extends T> function) {
        return ReadAhead.scan(file(), offset, length, ReadAhead.Results.UNKNOWN, function);
    }

    /** This rank's position in its {@link #view}. */
    public FilePointer pointer() {
        return new FilePointer(team().ownPointer());
    }

    /** The position that all ranks have in common. */
    public SharedPointer sharedPointer() {
        return new SharedPointer(team().commonPointer());
    }

    /** The bytes that the two pointers move through: at first, the whole file. Other calls ignore it. */
    public View view() {
        return team().view();
    }

    /** As {@link #setView(View, Info)}, keeping the hints. */
    public Mono<Void> setView(View view) {
        return setView(view, Info.empty());
    }

    /**
     * Gives this rank's pointers a view, moves both to its start and applies the info as {@link #setInfo} does, all when
     * it completes. Collective; each rank gives its own view.
     */
    public Mono<Void> setView(View view, Info info) {
        return team().setView(view, info, this::hintsInForce);
    }

    /** Whether atomic mode is on. */
    public boolean isAtomic() {
        return file().plain().isAtomic();
    }

    /**
     * In atomic mode a read sees all of an overlapping write or none of it, whichever rank makes it, at the cost of a
     * lock for each. Collective, with the same argument on all ranks.
     */
    public Mono<Void> setAtomic(boolean atomic) {
        return team().setAtomic(atomic);
    }

    /**
     * The size that the file had when it was opened. This makes no call to the storage. It is 0 while
     * {@code romio_no_indep_rw} has deferred this rank's open.
     */
    public long sizeAtOpen() {
        return file().plain().hasDescriptors()
                ? file().plain().descriptors().buffered().sizeAtOpen()
                : 0;
    }

    /** The size in bytes, after the writes submitted so far. */
    public Mono<Long> size() {
        return afterBacklog(ControlOperations.size(file()));
    }

    /**
     * Emits the parts of the file that may hold data, in ascending order, so that a copy can skip the holes of a sparse
     * file. The bytes between the ranges are holes, which read as zeros. The ranges lie within the size that the file
     * has at subscription. If the driver or the storage cannot find holes, the whole file is one range.
     */
    public Flux<Range> dataRanges() {
        return afterBacklog(Mono.empty()).thenMany(ControlOperations.dataRanges(file()));
    }

    /**
     * Shrinks the file or grows it with zeros, after the operations submitted so far. Collective, with the same size on
     * all ranks. On a file opened alone, later operations also wait for it.
     */
    public Mono<Void> setSize(long size) {
        Mono<Void> resize = ControlOperations.setSize(file(), size);
        return shared ? team().setSize(size) : Mono.defer(() -> team == null ? resize : team().resizeAlone(resize));
    }

    /** Reserves storage for the first {@code size} bytes, growing the file if it is smaller. Collective. */
    public Mono<Void> preallocate(long size) {
        return shared ? team().preallocate(size) : afterBacklog(ControlOperations.preallocate(file(), size));
    }

    /**
     * Makes every write submitted so far durable, and a new file's name too. After a failed sync every operation
     * fails, because the kernel may have dropped the data. Collective: it ends when it has ended on every rank.
     */
    public Mono<Void> sync() {
        Mono<Void> sync = handle().session() instanceof ReactiveSession session
                ? session.sync(file())
                : ControlOperations.sync(file());
        return shared ? sync : afterBacklog(sync);
    }

    /**
     * As {@link Names#setAccess(String, FileAttributes)}, for a file that was opened alone in mode {@code FRESH}. The
     * file then has that access from the moment that it gets its name. Open it with a {@code file_perm} that admits only
     * its owner, and call this after the last write, since a write drops set-id bits.
     */
    public Mono<List<String>> setAccess(FileAttributes like) {
        return settled()
                .then(Mono.defer(() -> file().loop()
                        .signal(Adapter.toTheEnd(caller -> handle.session().setAccess(like, caller))
                                .toFuture())))
                .onErrorMap(failure -> Failures.during("set the access to", path(), failure));
    }

    /** Completes once everything submitted so far has ended, so that the buffers of cancelled operations are free. */
    public Mono<Void> settled() {
        return afterBacklog(ControlOperations.settled(file()));
    }

    /** The driver, the file system, and every hint with its source and what became of it. */
    public Hints hints() {
        return handle().session().hints();
    }

    /**
     * Overwrites the named hints and keeps the rest, for operations submitted afterwards. If a value is invalid,
     * nothing changes. A hint that is fixed at open stays, and the report says so. Collective: all ranks
     * change or none does, and a hint that must agree and does not is {@code NOT_SAME}.
     */
    public Mono<Hints> setInfo(Info info) {
        Mono<Void> change = shared
                ? team().setInfo(info, this::hintsInForce)
                : afterBacklog(ControlOperations.changeHints(file(), hints -> hints.update(info, hintsInForce())));
        return change.then(Mono.fromSupplier(this::hints));
    }

    /** This file's counters. */
    public Stats stats() {
        return handle().stats();
    }

    /**
     * Waits for what is in flight, ends unfinished streams with {@code CLOSED}, and frees the descriptor. It reports a
     * write that failed meanwhile or after its cancel. It does not sync, except in mode {@code REPLACE}. Cancel does
     * not stop it, and a second close gives the first one's outcome. Collective. Like every call, it does nothing until
     * it is subscribed to.
     */
    public Mono<Void> close() {
        // The close goes through a future, so that a cancel cannot stop it while it waits for the backlog.
        return Mono.defer(() -> {
            Mono<Void> closing = shared || team == null ? closing(true) : afterBacklog(closing(true));
            FileHandle.Format format = FileHandle.Parts.format(this);
            if (format != null) {
                closing = format.lastWork()
                        .onErrorResume(failure -> Cleanup.thenFail(abort(), failure))
                        .then(closing);
            } else if (shared || team == null) {
                return closing;
            }
            return file().loop().signal(closing.toFuture());
        });
    }

    /**
     * As {@link #close}, but in mode {@code REPLACE} the old file stays. It does not wait for other ranks: their next
     * collective call on the file fails with {@code CLOSED}.
     */
    public Mono<Void> abort() {
        return closing(false);
    }

    /** Closes at the first subscription. Every subscriber gets that close's outcome, and cancel stops nothing. */
    private Mono<Void> closing(boolean commit) {
        Loop loop = file().loop();
        Mono<Void> outcome = Mono.create(sink -> {
            HintIOException stall = handle.abandonIfStalled();
            if (stall == null) {
                loop.signal(handle.closeLater(commit), sink);
            } else {
                loop.signal(() -> sink.error(stall));
            }
        });
        return commit && file().spec().has(Mode.REPLACE)
                ? outcome.then(Mono.fromRunnable(handle::requireCommitted))
                : outcome;
    }

    @Override
    protected Team team() {
        LoopFile file = file();
        Team known = team;
        if (known != null) {
            return known;
        }
        synchronized (handle) {
            known = Objects.requireNonNullElseGet(team, () -> Team.alone(file));
            team = known;
            return known;
        }
    }

    private <T> Mono<T> afterBacklog(Mono<T> work) {
        return file().backlog().after(work);
    }

    // Every use goes through these three, which tells a file that has an owner from one that an operator dropped.

    private LoopFile file() {
        return FileHandle.Parts.file(this);
    }

    private StreamCursor cursor() {
        return FileHandle.Parts.cursor(this);
    }

    private Handle handle() {
        file();
        return handle;
    }

    private Info hintsInForce() {
        return hints().toInfo();
    }

    private Mono<Long> reading(Supplier<Operation> operation) {
        return new OperationMono(file(), "read", file().backlog()::afterResize, operation);
    }

    private Mono<Long> writing(Supplier<Operation> operation) {
        return new OperationMono(file(), "write", file().backlog()::afterResize, operation);
    }

    private @Nullable Platform platform() {
        return file().resources().platform();
    }
}
