package io.hintio.internal.collective;

import static java.util.Objects.requireNonNull;

import io.hintio.core.internal.layout.Layout;
import io.hintio.core.internal.plan.Rounds.Share;
import io.hintio.core.internal.wire.LayoutCodec;
import io.hintio.group.internal.CollectiveCall;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Sends bytes to the aggregators that this rank reaches by messages, or receives bytes from them. They are its own or,
 * if it is the relaying {@link Hub}, those of all ranks of its host.
 *
 * <p>The offsets of a view only increase, so a rank's bytes in any window are contiguous in its memory. A lone rank's
 * direct memory can therefore go to the transport without a copy.
 */
final class Client {
    /**
     * All other bytes pass through this many direct buffers, the slots. Waiting for a slot cannot deadlock, because an
     * aggregator sends a notice only when it is ready for the transfer.
     */
    private static final int SLOTS = 2;

    private static final int MAX_SLOT_BYTES = 1 << 20;

    private final Collective collective;
    private final CollectiveCall call;
    private final Steps steps;
    private final List<Share> shares;
    private final @Nullable Hub hub;
    private final Queue<Consumer<Hub.Slot>> waitingToStage = new ArrayDeque<>();
    private final Queue<Hub.Slot> freeSlots = new ArrayDeque<>();
    private int slotBytes;

    Client(Collective collective, List<Share> shares, @Nullable Hub hub) {
        this.collective = collective;
        this.call = collective.peers;
        this.steps = collective.steps;
        this.shares = shares;
        this.hub = hub;
    }

    /**
     * Tells an aggregator which bytes of its domain are transferred. Then sends or receives the bytes that each of the
     * aggregator's notices names, until the last notice.
     */
    void join(int aggregator, Layout domain) {
        List<Share> needed = new ArrayList<>();
        for (Share share : shares) {
            Layout pieces = LayoutCodec.neededIn(domain, share.layout());
            if (pieces.size() > 0) {
                needed.add(new Share(share.rank(), pieces));
            }
        }
        boolean staged = !needed.isEmpty() && (hub != null || !collective.memory.isDirect());
        Request request = new Request(needed, staged ? reserveSlots() : Integer.MAX_VALUE);
        steps.after(call.post(aggregator, Notice.REQUEST_TAG, request, Request.CODEC), () -> {});
        if (!needed.isEmpty()) {
            enterHub();
            listen(aggregator, needed);
        }
    }

    /**
     * Gets the slots and returns the size of one. They are kept for the whole call, because the aggregators cut their
     * messages to that size.
     */
    private int reserveSlots() {
        if (slotBytes == 0) {
            freeSlots.addAll(hub != null ? hub.relaySlots(SLOTS) : borrowSlots());
            slotBytes = freeSlots.element().buffer().capacity();
        }
        return slotBytes;
    }

    private Queue<Hub.Slot> borrowSlots() {
        long wanted = Math.min(MAX_SLOT_BYTES, Math.min(collective.memory.length(), collective.windowBytes()));
        ByteBuffer slots = steps.borrowUpTo(SLOTS * wanted).buffer();
        return Hub.cut(slots, 0, slots.capacity() / SLOTS, SLOTS);
    }

    private void listen(int aggregator, List<Share> needed) {
        steps.await(call.take(aggregator, Notice.TAG, Notice.CODEC), notice -> {
            if (notice.isLast()) {
                collective.fileEndsAt(notice.end());
                leaveHub();
            } else {
                serve(aggregator, notice, notice.partsOf(needed));
                listen(aggregator, needed);
            }
        });
    }

    private void serve(int aggregator, Notice notice, List<Share> parts) {
        if (slotBytes == 0) {
            long at = collective.layout.bytesBefore(parts.get(0).layout().start());
            ByteBuffer own = requireNonNull(collective.memory.window(at, notice.length()));
            move(aggregator, notice, own, () -> collective.moved(notice.length()));
            return;
        }
        enterHub();
        if (freeSlots.isEmpty()) {
            waitingToStage.add(slot -> stage(aggregator, notice, parts, slot));
        } else {
            stage(aggregator, notice, parts, freeSlots.remove());
        }
    }

    private void stage(int aggregator, Notice notice, List<Share> parts, Hub.Slot slot) {
        ByteBuffer message = slot.buffer().slice(0, notice.length());
        if (collective.write) {
            copy(parts, slot, () -> move(aggregator, notice, message, () -> passOn(slot)));
        } else {
            move(aggregator, notice, message, () -> copy(parts, slot, () -> passOn(slot)));
        }
    }

    private void copy(List<Share> parts, Hub.Slot slot, Runnable then) {
        int[] awaited = {parts.size()};
        Runnable copied = () -> {
            if (--awaited[0] == 0) {
                then.run();
            }
        };
        int index = 0;
        for (Share part : parts) {
            if (part.rank() == call.rank()) {
                collective.copy(part.layout().start(), part.layout().end(), slot.buffer(), index, true);
                copied.run();
            } else {
                requireNonNull(hub).order(part, slot.position() + index, true, copied);
            }
            index += (int) part.layout().size();
        }
    }

    private void passOn(Hub.Slot slot) {
        if (waitingToStage.isEmpty()) {
            freeSlots.add(slot);
        } else {
            waitingToStage.remove().accept(slot);
        }
        leaveHub();
    }

    private void move(int aggregator, Notice notice, ByteBuffer buffer, Runnable then) {
        steps.after(
                collective.write
                        ? call.send(aggregator, notice.tag(), buffer)
                        : call.receive(aggregator, notice.tag(), buffer),
                then);
    }

    private void enterHub() {
        if (hub != null) {
            hub.enter();
        }
    }

    private void leaveHub() {
        if (hub != null) {
            hub.leave();
        }
    }
}
