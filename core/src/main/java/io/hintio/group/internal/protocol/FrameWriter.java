package io.hintio.group.internal.protocol;

import java.io.IOException;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.nio.channels.GatheringByteChannel;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/**
 * What one rank has yet to send to another. A bulk transfer goes from its owner's memory straight to the socket, and
 * only once the receiver has pulled it, so neither side buffers any of it. For one thread.
 */
public final class FrameWriter {
    private static final int MAX_FRAMES_PER_WRITE = 16;
    private static final ByteBuffer NO_BODY = ByteBuffer.allocate(0);

    private record Message(FrameType type, int tag, ByteBuffer rest) {}

    private record Transfer(int tag, ByteBuffer rest, Runnable done) {}

    /** This needs no limit of its own, since a member has a bounded number of calls and transfers in flight. */
    private final Queue<Message> messages = new ArrayDeque<>();

    private final Map<Integer, Transfer> offered = new HashMap<>();
    private final Queue<Transfer> pulled = new ArrayDeque<>();

    /** The headers and bodies of the frames being written. Only the last frame may be of a transfer. */
    private final ByteBuffer[] batch = new ByteBuffer[2 * MAX_FRAMES_PER_WRITE];

    private int batchLength;
    private long batchBytesLeft;
    private @Nullable Transfer inBatch;
    private boolean recalled;

    public void message(byte[] message) {
        messages.add(new Message(FrameType.MESSAGE, 0, ByteBuffer.wrap(message)));
    }

    /** Asks the other rank for the transfer that it has offered under this tag. */
    public void pull(int tag) {
        messages.add(new Message(FrameType.PULL, tag, NO_BODY));
    }

    public void alive() {
        messages.add(new Message(FrameType.ALIVE, 0, NO_BODY));
    }

    /** Queues a goodbye after the messages given so far, and drops the transfers. */
    public void goodbye() {
        recall();
        messages.add(new Message(FrameType.GOODBYE, 0, NO_BODY));
    }

    /** Holds a transfer until it is {@link #pulled}. {@code done} runs once the socket has taken all of it. */
    public void offer(int tag, ByteBuffer source, Runnable done) {
        if (!recalled) {
            offered.put(tag, new Transfer(tag, source.slice(), done));
        }
    }

    /** The other rank has asked for a transfer. */
    public void pulled(int tag) throws ProtocolException {
        Transfer transfer = offered.remove(tag);
        if (transfer != null) {
            pulled.add(transfer);
        } else if (!recalled) {
            throw new ProtocolException("transfer " + tag + " was never offered");
        }
    }

    /** Lets go of the memory of all transfers, for good. A frame that has been begun is finished from a copy. */
    public void recall() {
        recalled = true;
        offered.clear();
        pulled.clear();
        if (inBatch != null) {
            ByteBuffer lent = batch[batchLength - 1];
            batch[batchLength - 1] =
                    ByteBuffer.allocate(lent.remaining()).put(lent).flip();
            inBatch = null;
        }
    }

    public boolean isEmpty() {
        return batchLength == 0 && messages.isEmpty() && pulled.isEmpty();
    }

    /** Makes one write, and tells whether the channel took all of it. */
    public boolean writeTo(GatheringByteChannel channel) throws IOException {
        if (batchLength == 0) {
            fillBatch();
        }
        batchBytesLeft -= channel.write(batch, 0, batchLength);
        if (batchBytesLeft > 0) {
            return false;
        }
        Arrays.fill(batch, 0, batchLength, NO_BODY);
        batchLength = 0;
        Transfer transfer = inBatch;
        inBatch = null;
        if (transfer != null && !transfer.rest.hasRemaining()) {
            pulled.remove();
            transfer.done.run();
        }
        return true;
    }

    private void fillBatch() {
        while (!messages.isEmpty() && batchLength < batch.length - 2) {
            Message message = messages.element();
            if (message.rest.remaining() > message.type.maxBodyBytes) {
                addFrame(FrameType.MESSAGE_PART, 0, message.rest);
            } else {
                addFrame(message.type, message.tag, messages.remove().rest);
            }
        }
        inBatch = pulled.peek();
        if (inBatch != null) {
            addFrame(FrameType.DATA, inBatch.tag, inBatch.rest);
        }
    }

    private void addFrame(FrameType type, int tag, ByteBuffer rest) {
        int length = Math.min(rest.remaining(), type.maxBodyBytes);
        batch[batchLength++] = type.header(tag, length);
        batch[batchLength++] = rest.slice(rest.position(), length);
        rest.position(rest.position() + length);
        batchBytesLeft += FrameType.HEADER_BYTES + length;
    }
}
