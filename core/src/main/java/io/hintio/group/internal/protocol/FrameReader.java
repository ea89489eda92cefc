package io.hintio.group.internal.protocol;

import io.hintio.group.internal.transport.Transport;
import java.io.IOException;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.nio.channels.ScatteringByteChannel;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Decodes what one rank sends to another. A bulk transfer goes from the socket straight to the memory that waits for
 * it. Every length is checked before it is used, and memory for a message is allocated only as its parts arrive. Only
 * one thread may use it.
 */
public final class FrameReader {
    /** Takes what the frames say. */
    public interface Receiver {
        void message(byte[] message);

        /** The other rank asks for a transfer. */
        void pulled(int tag) throws ProtocolException;

        /** Bytes of a transfer or of a long message are arriving. */
        void dataArriving();

        /** The other rank is taking in this one's data. */
        void alive();

        /** Nothing more is read after this. */
        void goodbye();
    }

    private record Transfer(ByteBuffer rest, Runnable done) {}

    private record Frame(FrameType type, int tag, ByteBuffer body) {}

    private static final List<FrameType> TYPES = List.of(FrameType.values());

    private final Receiver receiver;
    private final int maxMessageBytes;
    private final Map<Integer, Transfer> expected = new HashMap<>();
    private final ByteBuffer header = ByteBuffer.allocate(FrameType.HEADER_BYTES);
    private final List<ByteBuffer> messageParts = new ArrayList<>();
    private int messageBytes;
    /** The frame whose body is arriving. */
    private @Nullable Frame frame;

    private boolean recalled;
    private boolean ended;

    public FrameReader(Receiver receiver) {
        this(receiver, Transport.MAX_MESSAGE_BYTES);
    }

    FrameReader(Receiver receiver, int maxMessageBytes) {
        this.receiver = receiver;
        this.maxMessageBytes = maxMessageBytes;
    }

    /** Gives the memory for a transfer that is about to be pulled. {@code done} runs once it is full. */
    public void expect(int tag, ByteBuffer target, Runnable done) {
        if (!recalled) {
            expected.put(tag, new Transfer(target.slice(), done));
        }
    }

    /** Lets go of the memory of all transfers, for good. Whatever still arrives for them is dropped. */
    public void recall() {
        recalled = true;
        expected.clear();
        if (frame != null && frame.type == FrameType.DATA) {
            frame = new Frame(frame.type, frame.tag, ByteBuffer.allocate(frame.body.remaining()));
        }
    }

    /**
     * Makes one read, and returns what the channel did: a count, or -1 at its end.
     *
     * @param scratch takes headers and messages, and holds nothing between calls
     * @throws ProtocolException if no rank would have sent these bytes
     */
    public long readFrom(ScatteringByteChannel channel, ByteBuffer scratch) throws IOException {
        scratch.clear();
        long count = frame != null && frame.body.isDirect()
                ? channel.read(new ByteBuffer[] {frame.body, scratch})
                : channel.read(scratch);
        if (count > 0) {
            decode(scratch.flip());
        }
        return count;
    }

    private void decode(ByteBuffer bytes) throws ProtocolException {
        while (!ended) {
            if (frame == null) {
                if (!fill(header, bytes)) {
                    return;
                }
                frame = begin();
            }
            Frame current = frame;
            if (current.type == FrameType.DATA || current.type == FrameType.MESSAGE_PART) {
                receiver.dataArriving();
            }
            if (!fill(current.body, bytes)) {
                return;
            }
            frame = null;
            deliver(current);
        }
    }

    private Frame begin() throws ProtocolException {
        FrameType type = typeOf(header.getShort(0));
        int tag = header.getShort(Short.BYTES);
        int length = header.getInt(2 * Short.BYTES);
        header.clear();
        if (length < 0 || length > type.maxBodyBytes) {
            throw new ProtocolException(type + " claims " + length + " bytes, and the limit is " + type.maxBodyBytes);
        }
        if (type == FrameType.DATA) {
            return new Frame(type, tag, recalled ? ByteBuffer.allocate(length) : nextOfTransfer(tag, length));
        }
        // Every part but the last must be full. A stream of empty parts would take memory without ever reaching the
        // limit on a message's length.
        if (type == FrameType.MESSAGE_PART && length < type.maxBodyBytes) {
            throw new ProtocolException(type + " has only " + length + " bytes");
        }
        if (length > maxMessageBytes - messageBytes) {
            throw new ProtocolException("a message is longer than " + maxMessageBytes + " bytes");
        }
        messageBytes += length;
        return new Frame(type, tag, ByteBuffer.allocate(length));
    }

    private ByteBuffer nextOfTransfer(int tag, int length) throws ProtocolException {
        Transfer transfer = expected.get(tag);
        if (transfer == null || length > transfer.rest.remaining()) {
            throw new ProtocolException(length + " bytes of transfer " + tag + " were never asked for");
        }
        int start = transfer.rest.position();
        transfer.rest.position(start + length);
        return transfer.rest.slice(start, length);
    }

    private void deliver(Frame whole) throws ProtocolException {
        switch (whole.type) {
            case MESSAGE_PART -> messageParts.add(whole.body);
            case MESSAGE -> receiver.message(joinMessage(whole.body));
            case PULL -> receiver.pulled(whole.tag);
            case DATA -> {
                Transfer transfer = expected.get(whole.tag);
                if (transfer != null && !transfer.rest.hasRemaining()) {
                    expected.remove(whole.tag);
                    transfer.done.run();
                }
            }
            case ALIVE -> receiver.alive();
            case GOODBYE -> {
                ended = true;
                receiver.goodbye();
            }
        }
    }

    private byte[] joinMessage(ByteBuffer lastPart) {
        byte[] message = new byte[messageBytes];
        ByteBuffer joined = ByteBuffer.wrap(message);
        messageParts.forEach(part -> joined.put(part.flip()));
        joined.put(lastPart.flip());
        messageParts.clear();
        messageBytes = 0;
        return message;
    }

    private static FrameType typeOf(short code) throws ProtocolException {
        for (FrameType type : TYPES) {
            if (type.code == code) {
                return type;
            }
        }
        throw new ProtocolException(code + " is no kind of frame");
    }

    /** Moves as many bytes as fit, and tells whether the target is full. */
    private static boolean fill(ByteBuffer target, ByteBuffer source) {
        int count = Math.min(target.remaining(), source.remaining());
        target.put(target.position(), source, source.position(), count).position(target.position() + count);
        source.position(source.position() + count);
        return !target.hasRemaining();
    }
}
