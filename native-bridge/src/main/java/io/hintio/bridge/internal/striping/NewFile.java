package io.hintio.bridge.internal.striping;

import io.hintio.bridge.internal.libc.Linux;
import io.hintio.core.Errno;
import io.hintio.core.HintIOException;
import java.nio.file.Path;
import java.util.Optional;
import java.util.function.IntConsumer;

/**
 * A file to create with a layout, ahead of the driver's open. A layout that cannot be set never makes the open fail: if
 * the file is not created here, the driver creates it or reports why it cannot.
 */
public record NewFile(SystemCalls calls, Path path, int permissions) {
    private static final int OWNER_READS_AND_WRITES = 0600;

    /** Creates the file, and then sets its layout through the descriptor. Returns whether it was created. */
    public boolean createAndThen(int extraFlags, IntConsumer setLayout) {
        int flags = Linux.O_WRONLY | Linux.O_CREAT | Linux.O_EXCL | Linux.O_CLOEXEC | extraFlags;
        return create(() -> {
            int descriptor = calls.open(path, flags, permissions);
            try {
                setLayout.accept(descriptor);
            } catch (HintIOException failure) {
                LayoutWarnings.refused(path, failure);
            } finally {
                calls.close(descriptor);
            }
        });
    }

    /** Creates the file with its layout by one call on its directory's descriptor. Returns whether it was created. */
    public boolean createInDirectory(IntConsumer createWithLayout) {
        return create(() -> {
            int descriptor = calls.open(directory(), Linux.O_RDONLY | Linux.O_CLOEXEC, 0);
            try {
                createWithLayout.accept(descriptor);
            } finally {
                calls.close(descriptor);
            }
        });
    }

    public Path directory() {
        return path.resolveSibling("");
    }

    private boolean create(Runnable creation) {
        // Only the open that creates a file may ignore its permissions. The driver's open comes second, so it would
        // fail on a file that its owner may not read and write.
        if ((permissions & OWNER_READS_AND_WRITES) != OWNER_READS_AND_WRITES) {
            LayoutWarnings.once("the striping hints are not applied: file_perm denies the owner reading or writing");
            return false;
        }
        try {
            creation.run();
            return true;
        } catch (HintIOException failure) {
            if (!failure.errno().equals(Optional.of(Errno.EEXIST))) {
                LayoutWarnings.refused(path, failure);
            }
            return false;
        }
    }
}
