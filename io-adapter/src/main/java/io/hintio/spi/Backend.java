package io.hintio.spi;

import io.hintio.core.spi.UnavailableException;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executor;

/** A started {@link Driver}. */
public interface Backend extends AutoCloseable {
    /**
     * Offers to open a file. Every candidate is asked, on any thread, so this must not block.
     *
     * @throws UnavailableException to decline this file
     */
    Offer offer(OpenRequest request) throws UnavailableException;

    /** Makes a directory's entries durable. Called on the blocking pool. */
    default void syncDirectory(Path directory) throws IOException {
        try (FileChannel channel = FileChannel.open(directory, StandardOpenOption.READ)) {
            channel.force(true);
        }
    }

    /** Renames atomically, replacing the target. Called on the blocking pool. */
    default void rename(Path from, Path to) throws IOException {
        Files.move(from, to, StandardCopyOption.ATOMIC_MOVE);
    }

    /** Removes a name. Called on the blocking pool. */
    default void delete(Path path) throws IOException {
        Files.delete(path);
    }

    /**
     * The driver's calls about names. The default makes the JDK's calls, and renames, deletes and syncs through the
     * three methods above. hintio asks once, after the start.
     */
    default Namespace namespace() {
        return new JdkNamespace(this);
    }

    /**
     * Does now what {@link Driver#start} left for the first use, as far as that needs no server, such as loading a
     * large library. hintio calls it off the event loops, and only to list its components.
     *
     * @throws UnavailableException if the first use would fail, with the cause and the remedy
     */
    default void verify() throws UnavailableException {}

    /** Frees what {@link Driver#start} took. Called off the event loops, after the last file is closed. */
    @Override
    default void close() {}

    /** A driver's offer for one file. Exactly one of its methods is called, on any thread; neither may block. */
    @FunctionalInterface
    interface Offer {
        /** Opens the file, or fails with a {@code HintIOException}. A directory fails with {@code EISDIR}. */
        CompletionStage<DriverFile> open();

        /**
         * As {@link #open()}, for a caller that waits anyway. A driver whose open blocks may make it on this executor,
         * which spares two hops between threads. Unlike a thread of the pool, that caller may be interrupted.
         */
        default CompletionStage<DriverFile> open(Executor waitingCaller) {
            return open();
        }

        /** Gives up whatever the offer holds, because it is not taken. */
        default void release() {}

        /** Where this file's reads and writes would be made, in words for the report of its hints; empty if unsaid. */
        default String transfers() {
            return "";
        }
    }
}
