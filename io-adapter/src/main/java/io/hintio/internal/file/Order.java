package io.hintio.internal.file;

import io.hintio.spi.DriverFile;
import io.hintio.spi.LoopCalls;
import org.jspecify.annotations.Nullable;

/** The reactive side of a file, which orders its operations. Any thread may call these methods. */
public interface Order {
    /** How a call is ordered against the file's other operations. */
    enum Kind {
        /** Waits only for cancelled writes that it overlaps. */
        READ,
        /** As {@link #READ}, and syncs wait for it. */
        WRITE,
        /** Waits for the writes and the other operations of this kind that were submitted before it. */
        AFTER_WRITES,
        /** Runs alone: after everything submitted before it, and before everything submitted later. */
        FENCE,
        /** Makes no call, so it runs at once. */
        LOCAL,
        /** A stream or a collective that reads. It starts at once, and child operations do its I/O. */
        READING_PARENT,
        /** The same, for writing. */
        WRITING_PARENT;

        public boolean reads() {
            return this == READ || this == READING_PARENT;
        }

        public boolean writes() {
            return this == WRITE || this == WRITING_PARENT;
        }

        public boolean isParent() {
            return this == LOCAL || this == READING_PARENT || this == WRITING_PARENT;
        }
    }

    int pendingOperations();

    /** Blocks until a blocking caller's call may be made. Run the result when the call has ended. */
    Runnable awaitTurn(String operation, Kind kind, long start, long end);

    /** Ends the streams, and runs the task once every operation has ended. */
    void drain(Runnable then);

    /** Lets the file's loop try to close the descriptor, which saves a thread. */
    void tryClose(DriverFile descriptor, LoopCalls.Completion<@Nullable Void> completion);
}
