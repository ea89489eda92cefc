package io.hintio.bridge.internal.lustre;

import io.hintio.bridge.internal.libc.Linux;
import io.hintio.core.Errno;
import io.hintio.core.HintIOException;
import io.hintio.core.Info;
import io.hintio.core.internal.text.Logs;
import io.hintio.core.spi.UnavailableException;
import io.hintio.spi.FileSystemType;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.Optional;
import org.slf4j.Logger;

/** Sets and reads layouts by the calls that ROMIO makes. A layout that cannot be set never costs the open. */
final class LustreLayouts implements FileSystemType.Layouts {
    private static final Logger LOG = Logs.of(LustreLayouts.class);

    /** Without it a create assigns the directory's layout at once, and a layout cannot be changed. */
    private static final int O_LOV_DELAY_CREATE = 0x1002100;

    private static final int O_NONBLOCK = 0x800;
    private static final long LL_IOC_LOV_SETSTRIPE = 0x4008669AL;
    private static final long LL_IOC_LOV_GETSTRIPE = 0x4008669BL;
    private static final int OWNER_READS_AND_WRITES = 0600;

    private final SystemCalls calls;

    LustreLayouts(SystemCalls calls) {
        this.calls = calls;
    }

    @Override
    public boolean create(Path path, int permissions, Info striping) {
        StripeLayout layout = StripeLayout.of(striping);
        // The driver opens the file a second time, which only a creator may do against its permissions.
        if (layout.equals(StripeLayout.ANY) || (permissions & OWNER_READS_AND_WRITES) != OWNER_READS_AND_WRITES) {
            return false;
        }
        int flags = Linux.O_WRONLY | Linux.O_CREAT | Linux.O_EXCL | Linux.O_CLOEXEC | O_LOV_DELAY_CREATE;
        int descriptor;
        try {
            descriptor = calls.open(path, flags, permissions);
        } catch (UnavailableException noNativeCode) {
            // Reading the layout back fails for the same reason, and reports it.
            return false;
        } catch (HintIOException failure) {
            if (isExisting(failure)) {
                return false;
            }
            throw failure;
        }
        try {
            calls.ioctl(descriptor, LL_IOC_LOV_SETSTRIPE, layout.encode());
        } catch (HintIOException failure) {
            // EEXIST means that another client opened the new file first, and so gave it a layout.
            if (!isExisting(failure)) {
                LOG.warn(
                        "{}",
                        failure.during("set the layout of", path.toString()).getMessage());
            }
        } finally {
            calls.close(descriptor);
        }
        return true;
    }

    @Override
    public Info read(Path path) throws IOException {
        int descriptor;
        try {
            // If the path is a FIFO, a blocking open would wait for a writer.
            descriptor = calls.open(path, Linux.O_RDONLY | O_NONBLOCK | Linux.O_CLOEXEC, 0);
        } catch (UnavailableException noNativeCode) {
            throw new IOException(noNativeCode.reason(), noNativeCode);
        }
        try {
            ByteBuffer answer = StripeLayout.query();
            calls.ioctl(descriptor, LL_IOC_LOV_GETSTRIPE, answer);
            return StripeLayout.decode(answer).toInfo();
        } finally {
            calls.close(descriptor);
        }
    }

    private static boolean isExisting(HintIOException failure) {
        return failure.errno().equals(Optional.of(Errno.EEXIST));
    }
}
