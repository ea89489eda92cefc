package io.hintio.bridge.internal.mpi;

import com.sun.jna.Native;
import com.sun.jna.Pointer;
import io.hintio.bridge.internal.libc.Linux;
import io.hintio.core.ErrorClass;
import io.hintio.core.HintIOException;
import io.hintio.group.internal.transport.Transport;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.HashMap;
import java.util.Map;

/**
 * Sends messages of any length as frames of a bounded length, so that the receiver needs only one posted receive and
 * never has to probe for a length. A frame holds its sender's rank, the length of the whole message, and the next part
 * of it. Only the MPI thread may use this class.
 */
final class Frames {
    private static final int TAG = 0;
    private static final int HEADER_BYTES = 2 * Integer.BYTES;
    private static final int PART_BYTES = 256 << 10;

    private final World world;
    private final RequestTable requests;
    private final Transport.Listener listener;
    private final ByteBuffer inbox =
            ByteBuffer.allocateDirect(HEADER_BYTES + PART_BYTES).order(ByteOrder.nativeOrder());
    private final long inboxAddress = Linux.addressOf(inbox);
    private final Map<Integer, ByteBuffer> unfinished = new HashMap<>();
    private boolean stopped;

    Frames(World world, RequestTable requests, Transport.Listener listener) {
        this.world = world;
        this.requests = requests;
        this.listener = listener;
        receiveNext();
    }

    void send(int to, byte[] message) {
        int sent = 0;
        do {
            int length = Math.min(PART_BYTES, message.length - sent);
            long address = Native.malloc(HEADER_BYTES + length);
            if (address == 0) {
                throw new OutOfMemoryError("no native memory for a message");
            }
            Pointer frame = new Pointer(address);
            frame.write(0, new int[] {world.rank(), message.length}, 0, 2);
            frame.write(HEADER_BYTES, message, sent, length);
            requests.start(
                    "MPI_Isend",
                    null,
                    () -> Native.free(address),
                    request -> Mpi.MPI_Isend(
                            address,
                            HEADER_BYTES + length,
                            world.abi().byteType(),
                            to,
                            TAG,
                            world.communicator(),
                            request));
            sent += length;
        } while (sent < message.length);
    }

    /** Withdraws the standing receive, once it is the only request. */
    void stop() {
        stopped = true;
        requests.cancelLast();
    }

    private void receiveNext() {
        Abi abi = world.abi();
        requests.start(
                "MPI_Irecv",
                inbox,
                this::received,
                request -> Mpi.MPI_Irecv(
                        inboxAddress,
                        inbox.capacity(),
                        abi.byteType(),
                        abi.anySource(),
                        TAG,
                        world.communicator(),
                        request));
    }

    @SuppressWarnings("ByteBufferBackingArray") // The buffer was allocated here, to the message's length.
    private void received() {
        if (stopped) {
            return;
        }
        int from = inbox.getInt(0);
        int total = inbox.getInt(Integer.BYTES);
        if (from < 0 || from >= world.size() || total < 0 || total > Transport.MAX_MESSAGE_BYTES) {
            throw new HintIOException(
                    ErrorClass.GROUP_BROKEN, "a message claims " + total + " bytes from rank " + from);
        }
        ByteBuffer message = unfinished.computeIfAbsent(from, rank -> ByteBuffer.allocate(total));
        message.put(inbox.slice(HEADER_BYTES, Math.min(PART_BYTES, message.remaining())));
        receiveNext();
        if (!message.hasRemaining()) {
            unfinished.remove(from);
            listener.received(from, message.array());
        }
    }
}
