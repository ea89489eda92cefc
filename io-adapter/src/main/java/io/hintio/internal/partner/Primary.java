package io.hintio.internal.partner;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import io.hintio.core.Errno;
import io.hintio.core.HintIOException;
import io.hintio.core.internal.text.Logs;
import io.hintio.core.internal.text.Printable;
import io.hintio.internal.runtime.Failures;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import org.slf4j.Logger;

/**
 * A file on its own device, with its seal: the header of its latest copy. Only a current seal can condemn the file,
 * and every writer breaks the seal first. So no copy is restored over newer data, even by way of a writer that could
 * not reach the partner. Everything here blocks.
 */
record Primary(ReservedDirectory shelf, Path path, String name) {
    private static final Logger LOG = Logs.of(Primary.class);

    /** How the file stood at one moment. */
    record Finding(Optional<FileVersion> stamp, Optional<CopyHeader> seal, boolean retired) {
        boolean sealIs(CopyState state) {
            return seal.filter(header -> header.state() == state).isPresent();
        }
    }

    Finding examine() throws IOException {
        return new Finding(FileVersion.of(path), readSeal(), Files.exists(shelf.tombstone(name)));
    }

    boolean holds(Digest digest) throws IOException {
        try (FileChannel file = FileChannel.open(path)) {
            return file.size() == digest.length() && Digest.of(file, 0).equals(digest);
        } catch (IOException failure) {
            if (Failures.is(failure, Errno.EIO)) {
                return false;
            }
            throw failure;
        }
    }

    /** Breaks the seal. The file is not sealed again before the returned work file is gone. */
    Path admitWriter(CopyState state) throws IOException {
        return shelf.locked(() -> {
            CopyHeader.mark(shelf.seal(name), state);
            return shelf.newWorkFile(writerPrefix());
        });
    }

    /** Breaks the seal if there is one that is not yet superseded, and tells whether there was. */
    boolean supersede() throws IOException {
        if (readSeal().filter(seal -> seal.state() != CopyState.SUPERSEDED).isEmpty()) {
            return false;
        }
        return shelf.locked(() -> {
            CopyHeader.mark(shelf.seal(name), CopyState.SUPERSEDED);
            return true;
        });
    }

    /** Records a new copy. The seal is current only if the file is as it was copied and has no writer left. */
    void seal(CopyHeader copy, FileVersion copied) throws IOException {
        shelf.locked(() -> {
            writeSeal(copy, FileVersion.of(path).equals(Optional.of(copied)));
            return Disk.delete(shelf.tombstone(name));
        });
    }

    /**
     * Puts a restored file in place, unless someone has restored or written the file since it was examined.
     *
     * @return the name under which the damaged file was kept, or the file's own if it was missing
     */
    Optional<Path> install(Path restored, CopyHeader copy, Finding before) throws IOException {
        Disk.sync(restored);
        Disk.setMode(restored, copy.permissions());
        return shelf.locked(() -> {
            if (!examine().equals(before)) {
                return Optional.empty();
            }
            Path kept = before.stamp().isPresent() ? Files.move(path, unusedDamagedName()) : path;
            writeSeal(copy, true);
            Disk.makeDirectories(Disk.parent(path));
            Disk.rename(restored, path);
            return Optional.of(kept);
        });
    }

    /** Turns the seal into a tombstone, if there is a seal. This needs no free space. */
    boolean retireSeal() throws IOException {
        if (!Files.exists(shelf.seal(name))) {
            return false;
        }
        return shelf.locked(() -> {
            Disk.rename(shelf.seal(name), shelf.tombstone(name));
            return true;
        });
    }

    void writeTombstone() throws IOException {
        store(new CopyHeader(CopyState.SUPERSEDED, new Digest(0, 0), 0644, "", name), shelf.tombstone(name));
    }

    private void writeSeal(CopyHeader copy, boolean unchanged) throws IOException {
        boolean current = unchanged && !shelf.hasWorkFile(writerPrefix());
        store(copy.with(current ? CopyState.CURRENT : CopyState.OPEN, ""), shelf.seal(name));
    }

    private void store(CopyHeader header, Path target) throws IOException {
        Path work = shelf.newWorkFile("seal");
        try {
            Disk.write(work, 0, header.encode());
            // Whoever may write the file has to be able to break its seal.
            Disk.setMode(work, (header.permissions() & 0666) | 0600);
            Disk.sync(work);
            Disk.rename(work, target);
        } finally {
            ReservedDirectory.discard(work);
        }
    }

    private Optional<CopyHeader> readSeal() throws IOException {
        try {
            return CopyHeader.read(shelf.seal(name));
        } catch (HintIOException unreadable) {
            LOG.warn("{}", Printable.of("ignoring the seal of " + path + ": " + unreadable.reason()));
            return Optional.empty();
        }
    }

    private Path unusedDamagedName() {
        for (int number = 1; ; number++) {
            Path candidate = path.resolveSibling(path.getFileName() + ".damaged-" + number);
            if (!Files.exists(candidate, NOFOLLOW_LINKS)) {
                return candidate;
            }
        }
    }

    private String writerPrefix() {
        return ReservedDirectory.key("", name) + ".writer";
    }
}
