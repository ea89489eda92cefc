package io.hintio.internal.collective;

import static java.util.Objects.requireNonNull;

import io.hintio.core.ErrorClass;
import io.hintio.core.HintIOException;
import io.hintio.core.Range;
import io.hintio.core.internal.layout.Layout;
import io.hintio.core.internal.signal.Ending;
import io.hintio.group.internal.CollectiveCall;
import io.hintio.group.internal.Hosts;
import io.hintio.internal.file.Order;
import io.hintio.internal.file.PieceCopier;
import io.hintio.internal.memory.Memory;
import io.hintio.internal.reactive.LoopFile;
import io.hintio.internal.reactive.Operation;
import io.hintio.internal.reactive.Outcome;
import io.hintio.internal.reactive.Sieving;
import io.hintio.internal.reactive.StrayWrites;
import io.hintio.internal.runtime.Failures;
import io.hintio.internal.runtime.Work;
import io.hintio.internal.threads.Strand;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Sinks;

/**
 * One rank's part in a collective transfer. The ranks first combine their {@link AccessSummary}, to learn which range
 * of the file they span and whether their bytes interleave. Then each {@link Aggregator} works through its domain with
 * the ranks that have bytes there: through its {@link Hub} with those of its own host, and by messages with one
 * {@link Client} for each other host. Where a host has no shared memory, each of its ranks is a client.
 * The aggregators do not wait for each other between rounds, so a slow one
 * does not delay the rest. The call begins and ends on the file's loop, and its two phases run as {@link Steps}.
 */
final class Collective extends Operation {
    /** How long a rank keeps its thread while it waits for another process. That is several rounds on a local disk. */
    private static final long PATIENCE_NANOS = TimeUnit.MILLISECONDS.toNanos(5);

    private static final int CORES = Runtime.getRuntime().availableProcessors();

    final CollectiveCall call;

    /** The same call, for the roles: it signals on their strand. */
    final CollectiveCall peers;

    final boolean write;
    final Layout layout;
    final Memory memory;
    final Policy policy;
    final Steps steps;

    private final List<Integer> aggregators;
    private final Sinks.One<Long> result = Sinks.one();
    private long endOfFile = Long.MAX_VALUE;
    private long moved;
    private long windowBytes;
    private @Nullable Turn turn;

    Collective(
            CollectiveCall call,
            LoopFile file,
            List<Integer> aggregators,
            boolean write,
            Layout layout,
            Memory memory) {
        super(
                file,
                write ? Order.Kind.WRITING_PARENT : Order.Kind.READING_PARENT,
                name(write),
                layout.start(),
                layout.end());
        this.call = call;
        this.aggregators = aggregators;
        this.write = write;
        this.layout = layout;
        this.memory = memory;
        this.policy = new Policy(file, write);
        Strand strand = new Strand(this::takeThread, hasCoreToWaitOn(call) ? PATIENCE_NANOS : 0);
        this.peers = call.signallingOn(strand);
        this.steps = new Steps(file.resources().buffers(), this, strand);
    }

    /** Ranks that outnumber the cores would take the time for their naps from those that they wait for. */
    private static boolean hasCoreToWaitOn(CollectiveCall call) {
        Hosts hosts = call.hosts();
        return !call.hostShare().isInOneJvm()
                && hosts.ranksOn(hosts.hostOf(call.rank())).size() <= CORES;
    }

    static String name(boolean write) {
        return write ? "writeAll" : "readAll";
    }

    Mono<Long> run() {
        call.onMemoryReturned(steps::returnBuffers);
        call.onMemoryReturned(memory::release);
        call.onCancel(this::cancel);
        if (write) {
            call.onFailure(Mono.fromRunnable(this::failedElsewhere));
        }
        // A failure is announced early, but the caller must not hear of it before the file has noted it.
        Sinks.Empty<Void> ended = Sinks.empty();
        call.onFailure(ended.asMono());
        file.submit(this, (count, failure) -> {
            ended.tryEmitEmpty();
            if (failure != null || isCancelled()) {
                result.tryEmitError(failure != null ? failure : call.cancellation());
            } else {
                call.onSuccess(() -> memory.advance(count));
                result.tryEmitValue(count);
            }
        });
        return result.asMono();
    }

    @Override
    protected void start() {
        file.counters().requested(write, layout.size());
        if (policy.isIndependent()) {
            transferAlone();
            return;
        }
        Sharing sharing = new Sharing(call, file.resources(), aggregators);
        boolean forItself = policy.readsFromSharedCache(call.hosts());
        AccessSummary own = AccessSummary.of(
                layout,
                forItself,
                policy.needsPieceCount(),
                policy.windowBytes(),
                forItself ? Sharing.NONE : sharing.offer());
        Mono<AccessSummary> combined = call.allReduce(own, AccessSummary.CODEC, AccessSummary::then);
        if (forItself) {
            // That settles the plan for all. If the exchange fails, so does the end of the call.
            Ending.of(combined, (all, failure) -> {});
            transferAlone();
        } else {
            after(combined, all -> plan(all, sharing));
        }
    }

    private <T> void after(Mono<T> step, Consumer<T> next) {
        Ending.of(
                step,
                (value, error) -> file.loop().signal(() -> goOn(error, () -> next.accept(requireNonNull(value)))));
    }

    /** Ends the transfer unless all is well. If {@code next} throws, it has started nothing. */
    private void goOn(@Nullable Throwable error, Runnable next) {
        HintIOException failure = error != null ? Failures.of(error) : cancellation();
        if (failure != null) {
            finish(failure);
            return;
        }
        try {
            next.run();
        } catch (Throwable thrown) {
            finish(Failures.of(thrown));
        }
    }

    LoopFile file() {
        return file;
    }

    /** Counts bytes of this rank's memory that have reached their aggregator or come from it. */
    void moved(long bytes) {
        moved += bytes;
    }

    void fileEndsAt(long offset) {
        endOfFile = Math.min(endOfFile, offset);
    }

    long endOfFile() {
        return endOfFile;
    }

    /** The longest window of a round. */
    long windowBytes() {
        return windowBytes;
    }

    /** Copies this rank's bytes between two file offsets to or from a buffer, as {@link Mailbox.Order} describes. */
    void copy(long start, long end, ByteBuffer buffer, int position, boolean packed) {
        long at = layout.bytesBefore(start);
        int length = (int) (layout.bytesBefore(end) - at);
        if (packed && write) {
            memory.copyTo(at, buffer, position, length);
        } else if (packed) {
            memory.copyFrom(at, buffer, position, length);
        } else if (write) {
            PieceCopier.scatter(memory, at, layout.slice(at, length), buffer, start - position);
        } else {
            PieceCopier.gather(memory, at, layout.slice(at, length), buffer, start - position);
        }
        moved(length);
    }

    private void plan(AccessSummary all, Sharing sharing) {
        if (!policy.usesTwoPhases(all)) {
            sharing.giveBack();
            transferAlone();
            return;
        }
        if (write && (aggregators.size() > 1 || aggregators.get(0) != call.rank())) {
            entrust(all.span());
        }
        windowBytes = all.windowBytes();
        Roles roles = new Roles(this, aggregators, all.span());
        if (all.offer() == Sharing.NONE) {
            sharing.giveBack();
            begin(all.span(), roles::takeWithoutSharing);
        } else {
            int wanted = Hub.bytesFor(Math.min(windowBytes, all.span().length()), call.hosts());
            after(
                    sharing.prepare(all.offer(), wanted),
                    memories -> begin(all.span(), () -> roles.take(memories, () -> sharing.charge(memories, wanted))));
        }
    }

    private void begin(Range span, Runnable roles) {
        if (policy.usesOnlyPageCache() && aggregators.contains(call.rank())) {
            submitChild(new Turn(span, roles), (nothing, failure) -> {
                if (turn == null) {
                    finish(failure != null ? failure : cancellation());
                }
            });
        } else {
            steps.later(roles);
        }
    }

    /** Whether the aggregator reads and writes on its strand, whose core has the bytes in its cache. */
    boolean callsItself() {
        return turn != null;
    }

    /** The strand counts among the threads of its file's mount, so that no other mount can keep it waiting. */
    private void takeThread(Runnable work) {
        file.plain().queue().execute(name(write), file.spec().name(), (Work.Task) work::run, (none, noThread) -> {
            if (noThread != null) {
                work.run();
            }
        });
    }

    /**
     * Records that other ranks will write this range for this rank. Normally the call ends on all ranks together, after
     * every aggregator's last write, and the record is then removed. If the group breaks, an aggregator may still be
     * writing, so the record stays and {@link StrayWrites} refuses later writes to the range.
     */
    private void entrust(Range span) {
        Runnable withdraw = StrayWrites.of(file).add(span.offset(), span.end(), () -> isCancelled() || call.isBroken());
        call.onSuccess(withdraw);
        call.onFailure(Mono.fromRunnable(() -> {
            if (!call.isBroken()) {
                withdraw.run();
            }
        }));
    }

    @Override
    protected List<Layout> pieces() {
        return List.of(layout);
    }

    /** Why no further step may be taken, if the call was cancelled. */
    @Nullable
    HintIOException cancellation() {
        return isCancelled() ? call.cancellation() : null;
    }

    /**
     * Transfers this rank's bytes without aggregators. A rank with no bytes submits nothing, since any I/O would make
     * it open a file whose open was deferred.
     */
    private void transferAlone() {
        if (layout.size() == 0) {
            finish(null);
            return;
        }
        submitChild(
                Sieving.part(file, write, layout, memory),
                (count, failure) -> goOn(failure, () -> {
                    moved(count);
                    fileEndsAt(count < layout.size() ? layout.fileOffset(count) : Long.MAX_VALUE);
                    finish(null);
                }));
    }

    /** From any thread. */
    void submit(Operation child, Outcome outcome) {
        file.loop().executeFairly(() -> submitChild(child, outcome));
    }

    /** Tells the other ranks that this one has failed. From any thread. */
    void announce(HintIOException failure) {
        file.loop()
                .signal(() -> result.tryEmitError(
                        Failures.during(name(write), file.spec().name(), failure)));
    }

    /** Nothing is outstanding any more. From any thread. */
    void finish(@Nullable HintIOException failure) {
        file.loop().signal(() -> conclude(failure));
    }

    private void conclude(@Nullable HintIOException failure) {
        if (turn != null) {
            turn.giveUp();
        }
        long count = layout.bytesBefore(endOfFile);
        if (isCancelled() && (failure == null || failure.errorClass() == ErrorClass.GROUP_BROKEN)) {
            // The caller knows of its own cancel, so the close has nothing to report.
            end(0, null);
        } else if (failure == null && moved < count) {
            String reason =
                    "only " + moved + " of " + count + " bytes were asked for: the ranks disagree on the file domains";
            end(0, new HintIOException(ErrorClass.NOT_SAME, reason));
        } else {
            end(count, failure);
        }
    }

    /** Holds the place in the file's order for all the calls that an aggregator makes itself. */
    private final class Turn extends Operation {
        private final Runnable roles;

        Turn(Range range, Runnable roles) {
            super(
                    Collective.this.file,
                    write ? Order.Kind.WRITE : Order.Kind.READ,
                    name(write),
                    range.offset(),
                    range.end());
            this.roles = roles;
        }

        @Override
        protected void start() {
            turn = this;
            steps.later(roles);
        }

        void giveUp() {
            end(0, null);
        }
    }
}
