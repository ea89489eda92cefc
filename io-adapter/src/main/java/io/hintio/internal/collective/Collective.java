package io.hintio.internal.collective;

import io.hintio.core.ErrorClass;
import io.hintio.core.HintIOException;
import io.hintio.core.Range;
import io.hintio.core.internal.layout.Layout;
import io.hintio.group.internal.CollectiveCall;
import io.hintio.internal.file.Order;
import io.hintio.internal.file.PieceCopier;
import io.hintio.internal.memory.Memory;
import io.hintio.internal.reactive.LoopFile;
import io.hintio.internal.reactive.Operation;
import io.hintio.internal.reactive.Outcome;
import io.hintio.internal.reactive.Sieving;
import io.hintio.internal.reactive.StrayWrites;
import io.hintio.internal.runtime.Failures;
import java.nio.ByteBuffer;
import java.util.List;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Sinks;

/**
 * One rank's part in a collective transfer. The ranks first combine their {@link AccessSummary}, to learn which range
 * of the file they span and whether their bytes interleave. Then each {@link Aggregator} works through its domain with
 * the ranks that have bytes there: through its {@link Hub} with those of its own host, and by messages with one
 * {@link Client} for each other host. Where a host has no shared memory, each of its ranks is a client.
 * The aggregators do not wait for each other between rounds, so a slow one
 * does not delay the rest. Loop only.
 */
final class Collective extends Operation implements Steps.Owner {
    final CollectiveCall call;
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
        this.steps = new Steps(file.resources().buffers(), this);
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
        file.submit(this, (count, failure) -> {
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
        steps.begin(() -> {
            if (policy.isIndependent()) {
                transferAlone();
            } else {
                Sharing sharing = new Sharing(this, aggregators);
                AccessSummary own = AccessSummary.of(
                        layout,
                        policy.readsFromSharedCache(call.hosts()),
                        policy.needsPieceCount(),
                        policy.windowBytes(),
                        sharing.offer());
                steps.await(call.allReduce(own, AccessSummary.CODEC, AccessSummary::then), all -> plan(all, sharing));
            }
        });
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
            roles.takeWithoutSharing();
        } else {
            int wanted = Hub.bytesFor(Math.min(windowBytes, all.span().length()), call.hosts());
            sharing.prepare(
                    all.offer(), wanted, memories -> roles.take(memories, () -> sharing.charge(memories, wanted)));
        }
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

    @Override
    public @Nullable HintIOException cancellation() {
        return isCancelled() ? call.cancellation() : null;
    }

    /**
     * Transfers this rank's bytes without aggregators. A rank with no bytes submits nothing, since any I/O would make
     * it open a file whose open was deferred.
     */
    private void transferAlone() {
        if (layout.size() > 0) {
            steps.perform(Sieving.part(file, write, layout, memory), count -> {
                moved(count);
                fileEndsAt(count < layout.size() ? layout.fileOffset(count) : Long.MAX_VALUE);
            });
        }
    }

    @Override
    public void submit(Operation child, Outcome outcome) {
        submitChild(child, outcome);
    }

    @Override
    public void announce(HintIOException failure) {
        result.tryEmitError(Failures.during(name(write), file.spec().name(), failure));
    }

    @Override
    public void finish(@Nullable HintIOException failure) {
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
}
