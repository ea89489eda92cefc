package io.hintio.internal.names;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.hintio.core.Errno;
import io.hintio.core.ErrorClass;
import io.hintio.core.HintIOException;
import io.hintio.core.internal.text.Logs;
import io.hintio.internal.mount.Mount;
import io.hintio.internal.mount.NameCall;
import io.hintio.internal.mount.StaleNames;
import io.hintio.internal.runtime.Failures;
import io.hintio.internal.threads.Backoff;
import io.hintio.internal.threads.Waiting;
import io.hintio.spi.Namespace;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Locale;
import java.util.UUID;
import org.slf4j.Logger;

/**
 * One host's turn to link a name, on storage that may let two links of one name succeed. The claim is a directory
 * beside the name, because a server lets only one host make a directory. Its methods block.
 */
final class NameClaim implements AutoCloseable {
    private static final Logger LOG = Logs.of(NameClaim.class);
    private static final long FIRST_RETRY_NANOS = 1_000_000;
    private static final long LONGEST_RETRY_NANOS = 200_000_000;
    private static final int MAX_COLLISIONS = 8;

    private final Mount mount;
    private final Namespace namespace;
    private final Path directory;

    private NameClaim(Mount mount, Namespace namespace, Path directory) {
        this.mount = mount;
        this.namespace = namespace;
        this.directory = directory;
    }

    /**
     * Waits for the turn. An old claim is never taken away, since its holder may only be slow.
     *
     * @throws HintIOException {@code EEXIST} if the holder has published the name meanwhile
     */
    static NameClaim take(Mount mount, Namespace namespace, Path name) throws IOException {
        Path directory = directoryFor(name);
        Backoff backoff = new Backoff(FIRST_RETRY_NANOS, LONGEST_RETRY_NANOS);
        int collisions = 0;
        while (true) {
            try {
                mount.count(NameCall.MKDIR, 1);
                namespace.createDirectory(directory, 0777);
                return new NameClaim(mount, namespace, directory);
            } catch (IOException | HintIOException failure) {
                if (!Failures.is(failure, Errno.EEXIST)
                        && (!mayHaveCollided(failure) || ++collisions > MAX_COLLISIONS)) {
                    throw failure;
                }
            }
            long pause = backoff.nextPauseNanos();
            Waiting.pause(pause);
            // Most claims end at once. A look-up that meets the holder's link can hang GlusterFS 10's client.
            if (pause == LONGEST_RETRY_NANOS && exists(mount, namespace, name)) {
                throw new HintIOException(Errno.EEXIST);
            }
            if (backoff.hasLasted(mount.lockTimeout())) {
                throw new HintIOException(
                        ErrorClass.IO,
                        "the name stayed claimed for HINTIO_LOCK_TIMEOUT. If no program is publishing it, remove the directory "
                                + directory);
            }
        }
    }

    /** GlusterFS keeps a directory on every server, and fails an attempt that finds the claim half removed. */
    private static boolean mayHaveCollided(Exception failure) {
        return Failures.is(failure, Errno.ESTALE, Errno.EIO, Errno.ENOENT);
    }

    /** Names that differ only in case share a claim, since some storage takes them for one name. */
    private static Path directoryFor(Path name) {
        byte[] folded =
                String.valueOf(name.getFileName()).toLowerCase(Locale.ROOT).getBytes(UTF_8);
        return name.resolveSibling(".hintio-claim-" + UUID.nameUUIDFromBytes(folded));
    }

    private static boolean exists(Mount mount, Namespace namespace, Path name) throws IOException {
        try {
            mount.count(NameCall.STAT, 1);
            StaleNames.call(mount, namespace, name, () -> namespace.stat(name));
            return true;
        } catch (IOException | HintIOException failure) {
            if (Failures.is(failure, Errno.ENOENT)) {
                return false;
            }
            throw failure;
        }
    }

    /** A failure gives only a warning, since the name may be published already. */
    @Override
    public void close() {
        try {
            mount.count(NameCall.DELETE, 1);
            namespace.deleteDirectory(directory);
        } catch (IOException | HintIOException failure) {
            LOG.warn(
                    "{}",
                    Failures.during("remove the claim", directory.toString(), failure)
                            .getMessage());
        }
    }
}
