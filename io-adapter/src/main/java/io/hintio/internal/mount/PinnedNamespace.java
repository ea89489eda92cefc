package io.hintio.internal.mount;

import io.hintio.core.FileInfo;
import io.hintio.core.HintIOException;
import io.hintio.core.Info;
import io.hintio.core.internal.text.Logs;
import io.hintio.internal.runtime.Pin;
import io.hintio.spi.ExtendedAttributes;
import io.hintio.spi.Namespace;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.slf4j.Logger;

/**
 * Wraps a driver's namespace, and gives the driver paths through pinned directories so that a new link cannot redirect
 * a call. It does so for every listing and its entries, and for the names in a {@link Confinement}. Other paths go to
 * the driver unchanged. Times and extended attributes go to the kernel, so that every driver keeps them alike.
 */
record PinnedNamespace(Namespace driver, Confinement confinement) implements Namespace {
    private static final Logger LOG = Logs.of(PinnedNamespace.class);
    private static final int ACCESS = 0777;

    @FunctionalInterface
    private interface Change {
        void on(Path reached) throws IOException;
    }

    private static Confinement.Work<Path> making(Change change) {
        return reached -> {
            change.on(reached);
            return reached;
        };
    }

    @Override
    public void refuseLinksBelow(Path directory) {
        confinement.add(directory);
    }

    @Override
    public Listing list(Path directory) throws IOException {
        return confinement.on(
                directory,
                reached -> PinnedListing.open(
                        driver, directory, confinement.platform().pin(reached, Pin.Kind.DIRECTORY_OR_LINK)));
    }

    @Override
    public Listing list(Listing parent, Path entry) throws IOException {
        return PinnedListing.open(driver, entry, confinement.platform().pin(reach(parent, entry), Pin.Kind.DIRECTORY));
    }

    @Override
    public FileInfo stat(Listing parent, Path entry) throws IOException {
        return FileInfos.at(entry, driver.stat(reach(parent, entry)));
    }

    @Override
    public void deleteFile(Listing parent, Path entry) throws IOException {
        driver.deleteFile(((PinnedListing) parent).entries(), reach(parent, entry));
    }

    @Override
    public void deleteDirectory(Listing parent, Path entry) throws IOException {
        driver.deleteDirectory(((PinnedListing) parent).entries(), reach(parent, entry));
    }

    private static Path reach(Listing parent, Path entry) {
        return ((PinnedListing) parent).reach(entry);
    }

    @Override
    public FileInfo stat(Path path) throws IOException {
        return FileInfos.at(path, confinement.at(path, driver::stat));
    }

    @Override
    public FileInfo statTarget(Path path) throws IOException {
        return FileInfos.at(path, confinement.on(path, driver::statTarget));
    }

    @Override
    public void createDirectory(Path directory, int permissions) throws IOException {
        // A driver may set the setuid, setgid and sticky bits in a second call by path, which would follow a link. So
        // in a confined tree this method sets them itself, through a pin.
        int atCreation = confinement.covers(directory) ? permissions & ACCESS : permissions;
        confinement.at(directory, making(reached -> driver.createDirectory(reached, atCreation)));
        if (atCreation != permissions) {
            setPermissions(directory, stat(directory).permissions() | (permissions & ~ACCESS));
        }
    }

    @Override
    public void deleteFile(Path path) throws IOException {
        confinement.at(path, making(driver::deleteFile));
    }

    @Override
    public void deleteDirectory(Path directory) throws IOException {
        confinement.at(directory, making(driver::deleteDirectory));
    }

    @Override
    public void rename(Path from, Path to) throws IOException {
        confinement.at(from, source -> confinement.at(to, making(target -> driver.rename(source, target))));
    }

    @Override
    public boolean renameIfAbsent(Path from, Path to) throws IOException {
        return confinement.at(from, source -> confinement.at(to, target -> driver.renameIfAbsent(source, target)));
    }

    @Override
    public void createLink(Path link, Path existing) throws IOException {
        confinement.at(link, name -> confinement.at(existing, making(file -> driver.createLink(name, file))));
    }

    @Override
    public void createSymbolicLink(Path link, Path target) throws IOException {
        confinement.at(link, making(reached -> driver.createSymbolicLink(reached, target)));
    }

    @Override
    public Optional<Path> readLink(Path path) throws IOException {
        return confinement.at(path, driver::readLink);
    }

    @Override
    public void setPermissions(Path path, int permissions) throws IOException {
        confinement.on(path, making(reached -> driver.setPermissions(reached, permissions)));
    }

    @Override
    public void setTimes(Path path, Instant modified, Instant accessed) throws IOException {
        confinement.at(path, making(reached -> confinement.platform().setTimes(reached, modified, accessed)));
    }

    @Override
    public List<String> attributeNames(Path path) throws IOException {
        return confinement.at(path, kernel()::attributeNames);
    }

    @Override
    public byte[] getAttribute(Path path, String name) throws IOException {
        return confinement.at(path, reached -> kernel().getAttribute(reached, name));
    }

    @Override
    public void setAttribute(Path path, String name, byte[] value) throws IOException {
        confinement.at(path, making(reached -> kernel().setAttribute(reached, name, value)));
    }

    @Override
    public void removeAttribute(Path path, String name) throws IOException {
        confinement.at(path, making(reached -> kernel().removeAttribute(reached, name)));
    }

    private ExtendedAttributes kernel() {
        return confinement.platform().attributes();
    }

    @Override
    public void setOwner(Path path, String owner, String group) throws IOException {
        confinement.at(path, making(reached -> driver.setOwner(reached, owner, group)));
    }

    @Override
    public void checkWritable(Path path) throws IOException {
        confinement.on(path, making(driver::checkWritable));
    }

    @Override
    public Info layout(Path file) throws IOException {
        return confinement.at(file, driver::layout);
    }

    @Override
    public void syncDirectory(Path directory) throws IOException {
        confinement.on(directory, making(driver::syncDirectory));
    }

    /**
     * Passes the path on unchanged. Only hintio's own lock files are locked this way. The process tells
     * those locks apart by their paths, so a path through a pin would not do.
     */
    @Override
    public Optional<Closeable> tryLock(Path file, int permissions) throws IOException {
        return driver.tryLock(file, permissions);
    }

    @Override
    public void refresh(Path path, Doubt doubt) {
        try {
            confinement.at(path, making(reached -> driver.refresh(reached, doubt)));
        } catch (IOException | HintIOException failure) {
            LOG.debug("The directory of {} cannot be reached", path, failure);
        }
    }
}
