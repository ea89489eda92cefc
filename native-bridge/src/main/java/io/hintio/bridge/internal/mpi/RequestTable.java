package io.hintio.bridge.internal.mpi;

import io.hintio.bridge.internal.libc.Linux;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.LongToIntFunction;
import org.jspecify.annotations.Nullable;

/** The requests in flight, packed so that one call tests them all. MPI thread only. */
final class RequestTable {
    /** A request's memory stays reachable from here until MPI reports its end. */
    private record Pending(@Nullable ByteBuffer memory, Runnable done) {}

    private final Abi abi;
    private final List<Pending> pending = new ArrayList<>();
    private ByteBuffer handles = allocate(0);
    /** The number of ended requests, then their indices. */
    private ByteBuffer ended = allocate(0);

    private long handlesAddress;
    private long endedAddress;
    /** After a failed poll nobody knows which requests have ended, so all are left alone, with their memory. */
    private boolean failed;

    RequestTable(Abi abi) {
        this.abi = abi;
    }

    int size() {
        return pending.size();
    }

    /** Makes an MPI call that is given where to put its request. */
    void start(String call, @Nullable ByteBuffer memory, Runnable done, LongToIntFunction starter) {
        int offset = pending.size() * abi.handleBytes();
        if (offset == handles.capacity()) {
            grow();
        }
        Mpi.check(call, starter.applyAsInt(handlesAddress + offset));
        pending.add(new Pending(memory, done));
    }

    /** Lets MPI work, and runs the callbacks of the requests that have ended. Returns whether any has. */
    boolean poll() {
        if (pending.isEmpty() || failed) {
            return false;
        }
        int code = Mpi.MPI_Testsome(
                pending.size(), handlesAddress, endedAddress, endedAddress + Integer.BYTES, abi.statusesIgnore());
        failed = code != 0;
        Mpi.check("a transfer between ranks", code);
        int count = ended.getInt(0);
        if (count <= 0) {
            return false;
        }
        int[] indices = new int[count];
        ended.asIntBuffer().get(1, indices);
        Arrays.sort(indices);
        List<Pending> finished = new ArrayList<>(count);
        for (int i = count - 1; i >= 0; i--) {
            finished.add(remove(indices[i]));
        }
        finished.forEach(request -> request.done.run());
        return true;
    }

    /** Asks MPI to end the one request that is left, which must be a receive. */
    void cancelLast() {
        Mpi.check("MPI_Cancel", Mpi.MPI_Cancel(handlesAddress));
    }

    private Pending remove(int index) {
        int last = pending.size() - 1;
        int width = abi.handleBytes();
        handles.put(index * width, handles, last * width, width);
        Pending removed = pending.set(index, pending.get(last));
        pending.remove(last);
        return removed;
    }

    private void grow() {
        int slots = Math.max(64, 2 * pending.size());
        handles = allocate(slots * abi.handleBytes()).put(0, handles, 0, handles.capacity());
        ended = allocate((slots + 1) * Integer.BYTES);
        handlesAddress = Linux.addressOf(handles);
        endedAddress = Linux.addressOf(ended);
    }

    private static ByteBuffer allocate(int bytes) {
        return ByteBuffer.allocateDirect(bytes).order(ByteOrder.nativeOrder());
    }
}
