package io.hintio.cli.tune;

import io.hintio.core.ErrorClass;
import io.hintio.core.HintIOException;
import java.io.IOException;
import java.nio.file.DirectoryNotEmptyException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.locks.LockSupport;
import org.slf4j.LoggerFactory;

/** The trials' file, in a directory of its own that goes at close, or when a signal ends the JVM. */
final class ScratchFile implements AutoCloseable {
    private static final int REMOVAL_TRIES = 100;
    private static final long RETRY_NANOS = 50_000_000;

    private final Path directory;
    private volatile boolean removed;

    ScratchFile(Path parent) {
        if (!Files.isDirectory(parent)) {
            throw new HintIOException(ErrorClass.NO_SUCH_FILE, "no such directory").during("tune", parent.toString());
        }
        try {
            directory = Files.createTempDirectory(parent.toAbsolutePath(), ".hintio-tune-");
        } catch (IOException e) {
            String reason = e instanceof FileSystemException refusal ? refusal.getReason() : e.getMessage();
            String cause = reason != null ? reason : "not permitted here";
            throw new HintIOException(ErrorClass.ACCESS, "cannot make scratch files: " + cause, null, e)
                    .during("tune", parent.toString());
        }
        Runtime.getRuntime().addShutdownHook(new Thread(this::close));
    }

    Path path() {
        return directory.resolve("trial");
    }

    boolean isRemoved() {
        return removed;
    }

    /** A trial that is still running may create the file again, until its directory is gone. */
    @Override
    public synchronized void close() {
        removed = true;
        for (int tries = 1; ; tries++) {
            try {
                Files.deleteIfExists(path());
                Files.deleteIfExists(directory);
                return;
            } catch (IOException e) {
                if (!(e instanceof DirectoryNotEmptyException) || tries == REMOVAL_TRIES) {
                    LoggerFactory.getLogger(ScratchFile.class).warn("a scratch directory is left: {}", e.toString());
                    return;
                }
                // NFS and FUSE keep a removed file under a hidden name until the trial has closed it.
                LockSupport.parkNanos(RETRY_NANOS);
            }
        }
    }
}
