package io.hintio.internal.collective;

import static java.util.Objects.requireNonNull;

import io.hintio.core.HintIOException;
import io.hintio.core.internal.plan.Coverage;
import io.hintio.core.internal.plan.Rounds;
import io.hintio.core.internal.plan.Rounds.Round;
import io.hintio.core.internal.plan.Rounds.Share;
import io.hintio.core.internal.plan.Tiling;
import io.hintio.internal.file.PieceCopier;
import io.hintio.internal.memory.BufferMemory;
import io.hintio.internal.memory.BufferPool.Lease;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Runs one round on its aggregator: reads or writes a window of the file, and gets each rank's share out of the window
 * or into it. The ranks that share the window's memory copy their shares themselves. The shares behind each speaker are
 * packed together, and pass through a staging buffer unless they are one contiguous piece.
 */
final class Exchange {
    private final Aggregator aggregator;
    private final Collective collective;
    private final Steps steps;
    private final Round round;
    private final long offset;
    private final Hub.@Nullable Slot slot;
    private final @Nullable Lease pooled;
    private final ByteBuffer window;

    /** The place in the staging buffer of each rank whose share passes through it. */
    private final Map<Integer, ByteBuffer> staged = new HashMap<>();

    private @Nullable Lease staging;
    private int stagedBytes;
    private int travelling = 1;
    private Runnable afterTravel = this::finish;

    /** {@code slot} is the window's place in shared memory, if the aggregator has any. */
    Exchange(Aggregator aggregator, Round round, Hub.@Nullable Slot slot) {
        this.aggregator = aggregator;
        this.collective = aggregator.collective;
        this.steps = collective.steps;
        this.round = round;
        this.offset = round.window().offset();
        this.slot = slot;
        this.pooled = slot == null ? aggregator.borrow(round.window().length()) : null;
        this.window = slot == null ? requireNonNull(pooled).buffer() : slot.buffer();
    }

    void start() {
        if (collective.write) {
            collect();
        } else {
            read();
        }
    }

    private void collect() {
        Coverage coverage = aggregator.isTiled() || Tiling.isExact(round) ? null : new Coverage(round);
        // Every aggregator copies overlapping shares in rank order, so the highest rank wins everywhere in the file.
        boolean ordered = coverage != null && coverage.hasOverlaps();
        Coverage holes = coverage != null && coverage.hasHoles() ? coverage : null;
        // To fill holes, the staging buffer is reused for the file's old bytes once the shares have been copied out.
        boolean fillsHoles = holes != null && collective.policy.fillsHoles(holes);
        Map<Aggregator.Speaker, List<Share>> far = bySpeaker(round.shares());
        borrowStaging(far, ordered, fillsHoles ? round.window().length() : 0);
        afterTravel = () -> steps.later(() -> place(0, ordered, () -> write(holes, fillsHoles)));
        far.forEach((speaker, shares) -> move(speaker, round.window().end(), messagesOf(shares, ordered)));
        if (!ordered) {
            orderNear(round.shares());
        }
        arrived();
    }

    /** Puts the shares from this one on into the window: the staged ones, this rank's own and, if their order
     * counts, all others. The own one comes this late so that it is still in the processor's cache for the write. */
    private void place(int first, boolean ordered, Runnable then) {
        for (int i = first; i < round.shares().size(); i++) {
            Share share = round.shares().get(i);
            ByteBuffer packed = staged.get(share.rank());
            if (packed != null) {
                PieceCopier.scatter(BufferMemory.own(packed), 0, share.layout(), window, offset);
            } else if (isOwn(share)) {
                copyOwn(share);
            } else if (ordered) {
                int next = i + 1;
                order(share, () -> place(next, true, then));
                return;
            }
        }
        then.run();
    }

    private void write(@Nullable Coverage holes, boolean fillsHoles) {
        if (!fillsHoles) {
            returnStaging();
        }
        transfer(holes, staging, count -> finish());
        aggregator.proceed();
    }

    private void read() {
        borrowStaging(bySpeaker(round.shares()), false, 0);
        // If the ranks want at least half of the window, read all of it. Finding the holes would cost about as much as
        // reading them.
        Coverage coverage = 2 * bytesOf(round.shares()) >= round.window().length() ? null : new Coverage(round);
        steps.later(() -> transfer(coverage, null, this::distribute));
    }

    private void distribute(long count) {
        List<Share> existing = round.shares();
        if (count < round.window().length()) {
            aggregator.fileEndsAt(offset + count);
            existing = Rounds.sharesWithin(existing, offset, offset + count);
        }
        bySpeaker(existing).forEach((speaker, shares) -> {
            ByteBuffer messages = messagesOf(shares, false);
            for (Share share : shares) {
                ByteBuffer packed = staged.get(share.rank());
                if (packed != null) {
                    PieceCopier.gather(BufferMemory.target(packed), 0, share.layout(), window, offset);
                }
            }
            move(speaker, offset + count, messages);
        });
        orderNear(existing);
        for (Share share : existing) {
            if (isOwn(share)) {
                copyOwn(share);
            }
        }
        arrived();
    }

    /** Passes on the window's length, or less if the file ends inside it. */
    private void transfer(@Nullable Coverage coverage, @Nullable Lease scratch, LongConsumer then) {
        ByteBuffer second = scratch == null ? null : scratch.buffer();
        WindowIo io = new WindowIo(collective.file(), collective.write, round.window(), window, coverage, second);
        if (collective.callsItself()) {
            long count = io.moveHere(collective);
            HintIOException cancellation = collective.cancellation();
            if (cancellation != null) {
                // The count may be short although the file goes on.
                throw cancellation;
            }
            then.accept(count);
        } else {
            steps.perform(io, then);
        }
    }

    private void orderNear(List<Share> shares) {
        for (Share share : shares) {
            if (!isOwn(share) && aggregator.speakerOf(share.rank()) == null) {
                travelling++;
                order(share, this::arrived);
            }
        }
    }

    private void copyOwn(Share own) {
        collective.copy(own.layout().start(), own.layout().end(), window, indexOf(own), false);
    }

    private void order(Share share, Runnable done) {
        requireNonNull(aggregator.hub).order(share, requireNonNull(slot).position() + indexOf(share), false, done);
    }

    /** Sends or receives a speaker's packed shares up to a file offset, in messages that it has memory for. */
    private void move(Aggregator.Speaker speaker, long end, ByteBuffer packed) {
        int from = 0;
        while (from < packed.capacity()) {
            ByteBuffer bytes = packed.slice(from, Math.min(speaker.maxMessageBytes(), packed.capacity() - from));
            long tag = aggregator.newTag();
            aggregator.tell(speaker, new Notice(tag, offset, end, from, bytes.capacity()));
            travelling++;
            steps.after(
                    collective.write
                            ? collective.peers.receive(speaker.rank(), tag, bytes)
                            : collective.peers.send(speaker.rank(), tag, bytes),
                    this::arrived);
            from += bytes.capacity();
        }
    }

    private void arrived() {
        if (--travelling == 0) {
            afterTravel.run();
        }
    }

    private Map<Aggregator.Speaker, List<Share>> bySpeaker(List<Share> shares) {
        Map<Aggregator.Speaker, List<Share>> far = new LinkedHashMap<>();
        for (Share share : shares) {
            Aggregator.Speaker speaker = aggregator.speakerOf(share.rank());
            if (speaker != null) {
                far.computeIfAbsent(speaker, key -> new ArrayList<>()).add(share);
            }
        }
        return far;
    }

    /** The memory for one speaker's messages. */
    private ByteBuffer messagesOf(List<Share> shares, boolean alwaysStaged) {
        if (!alwaysStaged && isOnePiece(shares)) {
            return window.slice(indexOf(shares.get(0)), (int) bytesOf(shares));
        }
        ByteBuffer buffer = requireNonNull(staging).buffer();
        int start = stagedBytes;
        for (Share share : shares) {
            staged.put(
                    share.rank(), buffer.slice(stagedBytes, (int) share.layout().size()));
            stagedBytes += (int) share.layout().size();
        }
        return buffer.slice(start, stagedBytes - start);
    }

    private void borrowStaging(Map<Aggregator.Speaker, List<Share>> far, boolean forEveryShare, long atLeast) {
        long bytes = 0;
        for (List<Share> shares : far.values()) {
            bytes += forEveryShare || !isOnePiece(shares) ? bytesOf(shares) : 0;
        }
        staging = bytes == 0 && atLeast == 0 ? null : aggregator.borrow(Math.max(bytes, atLeast));
    }

    private static boolean isOnePiece(List<Share> shares) {
        long end = shares.get(0).layout().start();
        for (Share share : shares) {
            if (share.layout().start() != end || !share.layout().isContiguous()) {
                return false;
            }
            end = share.layout().end();
        }
        return true;
    }

    private static long bytesOf(List<Share> shares) {
        long bytes = 0;
        for (Share share : shares) {
            bytes += share.layout().size();
        }
        return bytes;
    }

    private boolean isOwn(Share share) {
        return share.rank() == collective.peers.rank();
    }

    private int indexOf(Share share) {
        return (int) (share.layout().start() - offset);
    }

    private void returnStaging() {
        if (staging != null) {
            aggregator.giveBack(staging);
            staging = null;
        }
    }

    private void finish() {
        returnStaging();
        if (pooled != null) {
            aggregator.giveBack(pooled);
        }
        aggregator.roundEnded(slot);
    }
}
