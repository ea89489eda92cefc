package io.hintio.group.internal;

import io.hintio.group.internal.transport.Transport;
import java.lang.ref.WeakReference;
import java.nio.ByteBuffer;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/** Gives each bulk transfer of a member a transport tag that no other transfer to the same rank has at the time. */
final class BulkTransfers {
    private final Transport transport;
    private final Executor state;
    private final Map<Integer, BitSet> tagsInUse = new HashMap<>();

    private WeakReference<ByteBuffer> sink = new WeakReference<>(null);

    BulkTransfers(Transport transport, Executor state) {
        this.transport = transport;
        this.state = state;
    }

    /** Starts a transfer and returns what to tell its receiver, or null if no tag is free. */
    @Nullable
    Offer send(int to, ByteBuffer source, Runnable done) {
        BitSet tags = tagsInUse.computeIfAbsent(to, rank -> new BitSet());
        int tag = tags.nextClearBit(1);
        if (tag > Transport.MAX_TAG) {
            return null;
        }
        tags.set(tag);
        transport.sendBulk(
                to,
                tag,
                source,
                () -> state.execute(() -> {
                    tags.clear(tag);
                    done.run();
                }));
        return new Offer(tag, source.remaining());
    }

    void receive(int from, Offer offer, ByteBuffer target, Runnable done) {
        transport.receiveBulk(from, offer.transportTag(), target.slice(0, offer.length()), () -> state.execute(done));
    }

    /** Drops a message that nobody wants. An offer is still received, so that its sender gets its memory back. */
    void discard(int from, Message message) {
        if (message.type() == Message.Type.OFFER) {
            Offer offer = MessageReader.decode(message.payload(), Offer.CODEC);
            receive(from, offer, sinkFor(offer.length()), () -> {});
        }
    }

    /** Nobody reads what is discarded, so all of it can go to the same memory. */
    private ByteBuffer sinkFor(int length) {
        ByteBuffer buffer = sink.get();
        if (buffer == null || buffer.capacity() < length) {
            buffer = ByteBuffer.allocateDirect(length);
            sink = new WeakReference<>(buffer);
        }
        return buffer;
    }
}
