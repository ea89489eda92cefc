package io.hintio.cli.tune;

import io.hintio.HintIO;
import io.hintio.core.ErrorClass;
import io.hintio.core.FileInfo;
import io.hintio.core.HintIOException;
import java.util.UUID;
import java.util.concurrent.locks.LockSupport;
import org.slf4j.LoggerFactory;

/** The trials' private directory. It is removed at close, which any thread may call. */
final class ScratchDirectory implements AutoCloseable {
    static final int OWNER_ONLY = 0700;

    private static final int REMOVAL_TRIES = 100;
    private static final long RETRY_NANOS = 50_000_000;

    private final HintIO io;
    private final String directory;
    private volatile boolean removed;

    /**
     * Creates the directory, and has it removed if a signal ends the JVM.
     *
     * @param parent may have a file system's prefix
     * @param afterSignal runs once that removal is done
     */
    ScratchDirectory(HintIO io, String parent, Runnable afterSignal) {
        this.io = io;
        FileInfo found =
                io.stat(parent).onErrorComplete(ScratchDirectory::isMissing).block();
        if (found == null) {
            throw new HintIOException(ErrorClass.NO_SUCH_FILE, "no such directory").during("tune", parent);
        }
        if (found.kind() != FileInfo.Kind.DIRECTORY) {
            throw new HintIOException(ErrorClass.BAD_FILE, "it is not a directory").during("tune", parent);
        }
        directory = parent + (parent.endsWith("/") ? "" : "/") + ".hintio-tune-" + UUID.randomUUID();
        create(afterSignal);
    }

    /**
     * Registers the shutdown hook before it creates the directory. The hook's close waits for this method's lock, so a
     * signal at any moment still removes the directory.
     */
    private synchronized void create(Runnable afterSignal) {
        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            close();
            afterSignal.run();
        }));
        try {
            io.createDirectory(directory, OWNER_ONLY).block();
        } catch (HintIOException failure) {
            removed = true;
            throw failure;
        }
    }

    static boolean isMissing(Throwable failure) {
        return failure instanceof HintIOException known && known.errorClass() == ErrorClass.NO_SUCH_FILE;
    }

    String resolve(String name) {
        return directory + "/" + name;
    }

    boolean isRemoved() {
        return removed;
    }

    @Override
    public synchronized void close() {
        if (removed) {
            return;
        }
        removed = true;
        for (int tries = 1; ; tries++) {
            try {
                io.deleteTree(directory)
                        .onErrorComplete(ScratchDirectory::isMissing)
                        .block();
                return;
            } catch (HintIOException failure) {
                if (tries == REMOVAL_TRIES) {
                    LoggerFactory.getLogger(ScratchDirectory.class)
                            .warn("a scratch directory is left: {}", failure.getMessage());
                    return;
                }
                // A trial that is still running may create another file. Also, NFS and FUSE keep a removed file under a
                // hidden name until the trial has closed it.
                LockSupport.parkNanos(RETRY_NANOS);
            }
        }
    }
}
