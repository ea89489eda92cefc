package io.hintio.verify;

import static java.util.Objects.requireNonNull;

import io.hintio.HintIO;
import io.hintio.core.ErrorClass;
import io.hintio.core.FileInfo;
import io.hintio.core.Hint;
import io.hintio.core.HintIOException;
import io.hintio.core.Hints;
import io.hintio.core.Settings;
import io.hintio.core.Stats;
import io.hintio.core.internal.hints.HintKey;
import io.hintio.core.internal.hints.HintTable;
import io.hintio.core.internal.text.Logs;
import io.hintio.internal.mount.Property;
import io.hintio.internal.mount.SiteTrust;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.locks.LockSupport;
import org.slf4j.Logger;

/** The private directory of the trials, as one rank's client has it. Rank 0 makes and removes it. */
final class Arena implements AutoCloseable {
    private static final Logger LOG = Logs.of(Verification.class);
    private static final int REMOVAL_TRIES = 30;
    private static final long RETRY_NANOS = 100_000_000;

    private final Ranks ranks;
    private final HintIO io;
    private final Path directory;
    private boolean madeHere;

    private Arena(Ranks ranks, HintIO io, Path directory) {
        this.ranks = ranks;
        this.io = io;
        this.directory = directory;
    }

    /** Collective. */
    static Arena create(Ranks ranks, HintIO io, Path parent) {
        String name = ranks.gather(() -> ".hintio-verify-" + UUID.randomUUID()).get(0);
        Arena arena = new Arena(ranks, io, parent.resolve(name));
        try {
            ranks.only(0, arena::make);
            List<String> clients = ranks.gather(arena::client);
            if (ranks.rank() == 0 && Set.copyOf(clients).size() == 1) {
                LOG.warn("All ranks use one mount on one host, so the trials show nothing about other hosts");
            }
            return arena;
        } catch (RuntimeException failure) {
            arena.close();
            throw failure instanceof Ranks.Setback setback
                    ? new HintIOException(
                                    ErrorClass.IO, "the ranks cannot share a directory there: " + setback.detail())
                            .during("verify", parent.toString())
                    : failure;
        }
    }

    private void make() {
        io.await(io.createDirectory(directory, 0700));
        madeHere = true;
    }

    /** Tells this rank's client from the others'. Without a mount, each rank is a client. */
    private String client() {
        FileInfo found = requireNonNull(io.await(io.stat(directory)));
        return found.path().isAbsolute()
                ? ranks.host() + " " + found.identity().device()
                : Integer.toString(ranks.rank());
    }

    Ranks ranks() {
        return ranks;
    }

    Path resolve(String name) {
        return directory.resolve(name);
    }

    boolean isTrustedWith(Property property) {
        return List.of(reported(HintTable.HINTIO_TRUST).split("\\+")).contains(property.word());
    }

    /** The settings under which this rank's mount is trusted with the property too. */
    Settings trusting(Property property, Settings settings) {
        String point = reported(HintTable.HINTIO_MOUNT);
        StringBuilder trust = new StringBuilder(settings.get(SiteTrust.SETTING).toString());
        for (Stats.Mount mount : io.stats().mounts()) {
            if (mount.point().equals(point)) {
                trust.append(',').append(mount.type()).append('=').append(property.word());
            }
        }
        return settings.with(SiteTrust.SETTING.variable(), trust.toString());
    }

    private String reported(HintKey<String> key) {
        Hints hints = requireNonNull(io.await(io.hints(resolve("file"))));
        return hints.get(key.name()).map(Hint::value).orElseThrow();
    }

    @Override
    public void close() {
        for (int tries = 1; madeHere; tries++) {
            try {
                io.await(io.deleteTree(directory));
                return;
            } catch (HintIOException failure) {
                if (tries == REMOVAL_TRIES) {
                    LOG.warn("A scratch directory is left: {}", failure.getMessage());
                    return;
                }
                // A server keeps a deleted file's name until the last client has told it of its close.
                LockSupport.parkNanos(RETRY_NANOS);
            }
        }
    }
}
