package io.hintio.internal.collective;

import static java.util.Objects.requireNonNull;

import io.hintio.core.internal.layout.Layout;
import io.hintio.core.internal.plan.Coverage;
import io.hintio.core.internal.plan.Rounds.Round;
import io.hintio.core.internal.plan.Rounds.Share;
import io.hintio.internal.file.PieceCopier;
import io.hintio.internal.memory.BufferMemory;
import io.hintio.internal.memory.BufferPool.Lease;
import io.hintio.internal.memory.Memory;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Runs one round on its aggregator: reads or writes a window of the file, and sends each rank its share of the window
 * or receives it. A share with gaps is packed into one message, and passes through a staging buffer. A contiguous share
 * goes straight to or from its place in the window. Loop only.
 */
final class Exchange {
    private final Aggregator aggregator;
    private final Collective collective;
    private final Steps steps;
    private final Round round;
    private final long offset;
    private final Lease window;
    private @Nullable Lease staging;
    private int stagedBytes;
    private int travelling;

    Exchange(Aggregator aggregator, Round round) {
        this.aggregator = aggregator;
        this.collective = aggregator.collective;
        this.steps = collective.steps;
        this.round = round;
        this.offset = round.window().offset();
        this.window = aggregator.borrow(round.window().length());
    }

    void start() {
        if (collective.write) {
            collect();
        } else {
            read();
        }
    }

    private void read() {
        borrowStaging(false, 0);
        long wanted = round.shares().stream()
                .mapToLong(share -> share.layout().size())
                .sum();
        // If the ranks want at least half of the window, read all of it. Finding the holes would cost about as much as
        // reading them.
        Coverage coverage = 2 * wanted >= round.window().length() ? null : new Coverage(round);
        steps.perform(io(coverage, null), this::distribute);
    }

    private WindowIo io(@Nullable Coverage coverage, @Nullable Lease scratch) {
        ByteBuffer second = scratch == null ? null : scratch.buffer();
        return new WindowIo(collective.file(), collective.write, round.window(), window.buffer(), coverage, second);
    }

    private void collect() {
        round.shares().stream().filter(this::isRemote).forEach(share -> announce(share.rank(), share.layout()));
        Coverage coverage = new Coverage(round);
        // Every aggregator copies overlapping shares in rank order, so the highest rank wins everywhere in the file.
        boolean ordered = coverage.hasOverlaps();
        // To fill holes, the staging buffer is reused for the file's old bytes once the shares have been copied out.
        boolean fillsHoles = coverage.hasHoles() && collective.policy.fillsHoles(coverage);
        borrowStaging(ordered, fillsHoles ? round.window().length() : 0);
        List<Runnable> copies = new ArrayList<>();
        List<Runnable> meanwhile = new ArrayList<>();
        Runnable arrived = () -> {
            if (--travelling == 0) {
                copies.forEach(Runnable::run);
                write(coverage, fillsHoles);
            }
        };
        travelling = 1;
        for (Share share : round.shares()) {
            Layout pieces = share.layout();
            if (!isRemote(share)) {
                (ordered ? copies : meanwhile).add(() -> copyOwn(pieces));
                continue;
            }
            boolean packed = ordered || !pieces.isContiguous();
            ByteBuffer target = packed ? stage(pieces) : inWindow(pieces);
            if (packed) {
                copies.add(() -> PieceCopier.scatter(BufferMemory.own(target), 0, pieces, window.buffer(), offset));
            }
            move(share.rank(), pieces, target, arrived);
        }
        meanwhile.forEach(Runnable::run);
        arrived.run();
    }

    private void write(Coverage coverage, boolean fillsHoles) {
        if (!fillsHoles) {
            returnStaging();
        }
        steps.perform(io(coverage.hasHoles() ? coverage : null, staging), count -> finish());
        aggregator.proceed();
    }

    private void distribute(long count) {
        if (count < round.window().length()) {
            aggregator.fileEndsAt(offset + count);
        }
        Runnable delivered = () -> {
            if (--travelling == 0) {
                finish();
            }
        };
        travelling = 1;
        Layout own = Layout.block(offset, 0);
        for (Share share : round.shares()) {
            Layout pieces = share.layout().within(offset, offset + count);
            if (!isRemote(share)) {
                own = pieces;
            } else if (pieces.size() > 0) {
                announce(share.rank(), pieces);
                move(share.rank(), pieces, outgoing(pieces), delivered);
            }
        }
        // Copy this rank's own share last, so that the other shares travel during the copy.
        copyOwn(own);
        delivered.run();
    }

    private ByteBuffer outgoing(Layout pieces) {
        if (pieces.isContiguous()) {
            return inWindow(pieces);
        }
        ByteBuffer packed = stage(pieces);
        PieceCopier.gather(BufferMemory.target(packed), 0, pieces, window.buffer(), offset);
        return packed;
    }

    private void copyOwn(Layout pieces) {
        Memory memory = collective.memory;
        long at = collective.layout.bytesBefore(pieces.start());
        if (collective.write) {
            PieceCopier.scatter(memory, at, pieces, window.buffer(), offset);
        } else {
            PieceCopier.gather(memory, at, pieces, window.buffer(), offset);
        }
        collective.moved(pieces.size());
    }

    private void announce(int rank, Layout pieces) {
        messages(rank, pieces).forEach(part -> aggregator.tell(rank, new Notice(part.start(), part.end())));
    }

    /** Sends or receives a rank's packed pieces. {@code moved} runs once for each message. */
    private void move(int rank, Layout pieces, ByteBuffer packed, Runnable moved) {
        int index = 0;
        for (Layout part : messages(rank, pieces)) {
            ByteBuffer bytes = packed.slice(index, (int) part.size());
            index += bytes.capacity();
            travelling++;
            steps.after(
                    collective.write
                            ? collective.call.receive(rank, part.start(), bytes)
                            : collective.call.send(rank, part.start(), bytes),
                    moved);
        }
    }

    /** Cuts a share into messages that its rank has memory for. */
    private List<Layout> messages(int rank, Layout pieces) {
        int limit = aggregator.maxMessageBytes(rank);
        List<Layout> parts = new ArrayList<>();
        for (long from = 0; from < pieces.size(); from += limit) {
            parts.add(pieces.slice(from, Math.min(limit, pieces.size() - from)));
        }
        return parts;
    }

    private boolean isRemote(Share share) {
        return share.rank() != collective.call.rank();
    }

    private ByteBuffer inWindow(Layout piece) {
        return window.buffer().slice((int) (piece.start() - offset), (int) piece.size());
    }

    private void borrowStaging(boolean forEveryShare, long atLeast) {
        long bytes = round.shares().stream()
                .filter(share ->
                        isRemote(share) && (forEveryShare || !share.layout().isContiguous()))
                .mapToLong(share -> share.layout().size())
                .sum();
        staging = bytes == 0 && atLeast == 0 ? null : aggregator.borrow(Math.max(bytes, atLeast));
    }

    private ByteBuffer stage(Layout pieces) {
        ByteBuffer slice = requireNonNull(staging).buffer().slice(stagedBytes, (int) pieces.size());
        stagedBytes += slice.capacity();
        return slice;
    }

    private void returnStaging() {
        if (staging != null) {
            aggregator.giveBack(staging);
            staging = null;
        }
    }

    private void finish() {
        returnStaging();
        aggregator.giveBack(window);
        aggregator.roundEnded();
    }
}
