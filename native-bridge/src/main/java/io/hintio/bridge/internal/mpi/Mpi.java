package io.hintio.bridge.internal.mpi;

import com.sun.jna.Native;
import com.sun.jna.NativeLibrary;
import io.hintio.core.ErrorClass;
import io.hintio.core.HintIOException;

/**
 * The direct mappings, for the one MPI library of this process. A handle is declared as a long although MPICH's is an
 * int: x86-64 and aarch64 pass both in the same register, so one set of signatures serves every ABI.
 */
@SuppressWarnings("checkstyle:MethodName") // the names are MPI's
final class Mpi {
    private static final int MAX_ERROR_STRING = 512;

    private Mpi() {}

    static void bind(NativeLibrary library) {
        Native.register(Mpi.class, library);
    }

    static void check(String call, int code) {
        if (code != 0) {
            byte[] text = new byte[MAX_ERROR_STRING + 1];
            MPI_Error_string(code, text, new int[1]);
            throw new HintIOException(ErrorClass.GROUP_BROKEN, call + " failed: " + Native.toString(text));
        }
    }

    static native int MPI_Initialized(int[] flag);

    static native int MPI_Finalized(int[] flag);

    static native int MPI_Init_thread(long argc, long argv, int required, int[] provided);

    static native int MPI_Query_thread(int[] provided);

    static native int MPI_Finalize();

    static native int MPI_Error_string(int code, byte[] text, int[] length);

    static native int MPI_Comm_rank(long communicator, int[] rank);

    static native int MPI_Comm_size(long communicator, int[] size);

    static native int MPI_Comm_dup(long communicator, long[] copy);

    static native int MPI_Comm_free(long[] communicator);

    static native int MPI_Comm_set_errhandler(long communicator, long handler);

    static native int MPI_Isend(long address, int count, long type, int to, int tag, long communicator, long request);

    static native int MPI_Issend(long address, int count, long type, int to, int tag, long communicator, long request);

    static native int MPI_Irecv(long address, int count, long type, int from, int tag, long communicator, long request);

    static native int MPI_Testsome(int count, long requests, long endedCount, long endedIndices, long statuses);

    static native int MPI_Cancel(long request);
}
