package io.hintio.internal.collective;

import static java.util.Objects.requireNonNull;

import io.hintio.core.internal.layout.Layout;
import io.hintio.core.internal.wire.LayoutCodec;
import io.hintio.group.internal.CollectiveCall;
import io.hintio.internal.memory.Memory;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.function.Consumer;
import reactor.core.publisher.Mono;

/**
 * Sends this rank's bytes to the aggregators on other ranks, or receives its bytes from them. Loop only.
 *
 * <p>The offsets of a view only increase, so the rank's bytes in any window are contiguous in its memory. Direct memory
 * can therefore go to the transport without a copy.
 */
final class Client {
    /**
     * The transport needs direct memory, so heap memory is copied through this many direct buffers, the slots. Waiting
     * for a slot cannot deadlock, because an aggregator sends a notice only when it is ready for the transfer.
     */
    private static final int SLOTS = 2;

    private static final int MAX_SLOT_BYTES = 1 << 20;

    private final Collective collective;
    private final CollectiveCall call;
    private final Steps steps;
    private final Memory memory;
    private final Queue<Consumer<ByteBuffer>> waitingToStage = new ArrayDeque<>();
    private final Queue<ByteBuffer> freeSlots = new ArrayDeque<>();
    private int slotBytes;

    Client(Collective collective) {
        this.collective = collective;
        this.call = collective.call;
        this.steps = collective.steps;
        this.memory = collective.memory;
    }

    /**
     * Tells an aggregator which bytes of its domain this rank transfers. Then sends or receives the bytes that each of
     * the aggregator's notices names, until the last notice.
     */
    void join(int aggregator, Layout domain) {
        Layout request = LayoutCodec.neededIn(domain, collective.layout);
        int maxMessageBytes = request.size() == 0 || memory.isDirect() ? Integer.MAX_VALUE : reserveSlots();
        steps.after(
                call.post(aggregator, Notice.REQUEST_TAG, new Request(request, maxMessageBytes), Request.CODEC),
                () -> {});
        if (request.size() > 0) {
            listen(aggregator);
        }
    }

    /**
     * Borrows the slots and returns the size of one. They are kept for the whole call, because the aggregators cut
     * their messages to that size.
     */
    private int reserveSlots() {
        if (slotBytes == 0) {
            long wanted = Math.min(MAX_SLOT_BYTES, Math.min(memory.length(), collective.policy.windowBytes()));
            ByteBuffer slots = steps.borrowUpTo(SLOTS * wanted).buffer();
            slotBytes = slots.capacity() / SLOTS;
            for (int slot = 0; slot < SLOTS; slot++) {
                freeSlots.add(slots.slice(slot * slotBytes, slotBytes));
            }
        }
        return slotBytes;
    }

    private void listen(int aggregator) {
        steps.await(call.take(aggregator, Notice.TAG, Notice.CODEC), notice -> {
            if (notice.isLast()) {
                collective.fileEndsAt(notice.end());
            } else {
                serve(aggregator, notice);
                listen(aggregator);
            }
        });
    }

    private void serve(int aggregator, Notice notice) {
        long at = collective.layout.bytesBefore(notice.start());
        int length = Math.toIntExact(collective.layout.bytesBefore(notice.end()) - at);
        if (slotBytes == 0) {
            steps.after(
                    move(aggregator, notice, requireNonNull(memory.window(at, length))),
                    () -> collective.moved(length));
        } else if (freeSlots.isEmpty()) {
            waitingToStage.add(slot -> stage(aggregator, notice, at, length, slot));
        } else {
            stage(aggregator, notice, at, length, freeSlots.remove());
        }
    }

    private void stage(int aggregator, Notice notice, long at, int length, ByteBuffer slot) {
        if (collective.write) {
            memory.copyTo(at, slot, 0, length);
        }
        steps.after(move(aggregator, notice, slot.slice(0, length)), () -> {
            if (!collective.write) {
                memory.copyFrom(at, slot, 0, length);
            }
            collective.moved(length);
            if (waitingToStage.isEmpty()) {
                freeSlots.add(slot);
            } else {
                waitingToStage.remove().accept(slot);
            }
        });
    }

    private Mono<?> move(int aggregator, Notice notice, ByteBuffer buffer) {
        return collective.write
                ? call.send(aggregator, notice.start(), buffer)
                : call.receive(aggregator, notice.start(), buffer);
    }
}
