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
     * Gives the driver's calls about names. hintio asks for them once, after {@link Driver#start}. The default uses
     * {@link Files}, except that it renames, deletes and syncs through {@link #rename}, {@link #delete} and
     * {@link #syncDirectory}. A driver for storage that the kernel has not mounted must override this.
     */
    default Namespace namespace() {
        return new JdkNamespace(this);
    }

    /**
     * Checks that the driver could serve a file. A driver that puts off slow work until its first use, such as loading
     * a large library, does that work here, but contacts no server. hintio calls this only when it lists its
     * components, and never on an event loop, so it may block.
     *
     * @throws UnavailableException if the first use would fail, with the cause and the remedy
     */
    default void verify() throws UnavailableException {}

    /** Frees what {@link Driver#start} took. Called off the event loops, after the last file is closed. */
    @Override
    default void close() {}

    /**
     * A driver's offer to open one file. hintio either takes it, by calling one of the two {@code open} methods, or
     * calls {@link #release}. It does so once, on any thread, so none of the methods may block.
     */
    @FunctionalInterface
    interface Offer {
        /** Opens the file, or fails with a {@code HintIOException}. A directory fails with {@code EISDIR}. */
        CompletionStage<DriverFile> open();

        /**
         * As {@link #open()}, for a caller that is blocked until the open ends. A driver whose open blocks may run it
         * on this executor, which uses the caller's own thread if that is free and so saves two thread switches. Unlike
         * the threads of the blocking pool, the caller's thread may be interrupted, which would close a
         * {@code FileChannel}.
         */
        default CompletionStage<DriverFile> open(Executor waitingCaller) {
            return open();
        }

        /** Gives up whatever the offer holds, because it is not taken. */
        default void release() {}

        /**
         * A short text that tells users how this file's reads and writes would be made, such as {@code ring} or
         * {@code threads}. It is reported as the hint {@code hintio_transfers}, unless it is empty. hintio may ask for
         * it before it takes or releases the offer.
         */
        default String transfers() {
            return "";
        }
    }
}
