package io.hintio.internal.names;

import io.hintio.core.Errno;
import io.hintio.core.ErrorClass;
import io.hintio.core.FileAttributes;
import io.hintio.core.FileInfo;
import io.hintio.core.HintIOException;
import io.hintio.core.internal.hints.SiteHints;
import io.hintio.internal.access.AccessTransfer;
import io.hintio.internal.access.AttributeReader;
import io.hintio.internal.mount.Caller;
import io.hintio.internal.mount.Drivers;
import io.hintio.internal.mount.FileInfos;
import io.hintio.internal.mount.FileName;
import io.hintio.internal.mount.HintSource;
import io.hintio.internal.mount.Location;
import io.hintio.internal.mount.Locator;
import io.hintio.internal.mount.NameCall;
import io.hintio.internal.mount.StaleNames;
import io.hintio.internal.runtime.Failures;
import io.hintio.spi.Namespace;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.function.Consumer;

/**
 * The calls about one or two names. Each makes its call without checking anything first, and investigates only if that
 * fails. So one that succeeds in a cached directory costs a single call to the storage.
 */
public final class NameOperations {
    private static final int ANYONE = 0777;

    private final Locator locator;
    private final Drivers drivers;
    private final HintSource hints;
    private final Consumer<Location> changed;

    /** {@code changed} hears of each name that is renamed, replaced or deleted, before the caller does. */
    public NameOperations(Locator locator, Drivers drivers, HintSource hints, Consumer<Location> changed) {
        this.locator = locator;
        this.drivers = drivers;
        this.hints = hints;
        this.changed = changed;
    }

    /** Locates the name itself, even if it is a link, and chooses its driver. */
    public Place place(FileName name, Caller caller) {
        return withDriver(locator.locate(name, caller), hints.get(caller));
    }

    /** As {@link #place}, for a file that hintio keeps for itself. The site's hints do not apply. */
    public Place placeOwn(FileName name, Caller caller) {
        return withDriver(locator.locate(name, caller), SiteHints.NONE);
    }

    /** As {@link #place}, but follows the name if it is a link. */
    public Place placeBehindLinks(FileName name, Caller caller) {
        return withDriver(locator.examine(name, caller), hints.get(caller));
    }

    private Place withDriver(Location location, SiteHints site) {
        return new Place(location, drivers.forNames(location, site));
    }

    public FileInfo lstat(FileName name, Caller caller) {
        return name.demandsDirectory()
                ? stat(name, caller)
                : place(name, caller).call(NameCall.STAT, caller, Namespace::stat);
    }

    public FileInfo stat(FileName name, Caller caller) {
        FileInfo found = caller.hasMetLink() ? null : place(name, caller).call(NameCall.STAT, caller, Namespace::stat);
        if (found == null || found.kind() == FileInfo.Kind.LINK) {
            caller.noteLink();
            Place place = placeBehindLinks(name, caller);
            Path path = place.location().path();
            found = FileInfos.at(
                    path, place.call(NameCall.STAT, caller, (namespace, followed) -> namespace.statTarget(path)));
        }
        if (name.demandsDirectory()) {
            requireDirectory(found);
        }
        return found;
    }

    private static void requireDirectory(FileInfo found) {
        if (found.kind() != FileInfo.Kind.DIRECTORY) {
            throw new HintIOException(Errno.ENOTDIR);
        }
    }

    public Path readLink(FileName name, Caller caller) {
        return place(name, caller)
                .call(NameCall.READLINK, caller, Namespace::readLink)
                .orElseThrow(() ->
                        new HintIOException(ErrorClass.BAD_FILE, "it is not a symbolic link", Errno.EINVAL, null));
    }

    /** Makes one directory. A name that is taken fails with {@code EEXIST}, whatever it is. */
    public void createDirectory(FileName name, int permissions, Caller caller) {
        requirePermissions(permissions);
        mkdir(place(name, caller), permissions, caller);
    }

    /** Makes the directory with these permissions, and any that are missing above it with the usual ones. */
    public void createDirectories(FileName name, int permissions, Caller caller) {
        requirePermissions(permissions);
        if (caller.hasMetLink()) {
            requireDirectoryThere(name, caller);
            return;
        }
        Place place = place(name, caller);
        Location location = place.location();
        try {
            ensureDirectory(name, place, permissions, caller);
        } catch (HintIOException failure) {
            if (!Failures.is(failure, Errno.ENOENT) || location.directory().equals(location.target())) {
                throw failure;
            }
            // What is missing lies on this mount, so the rest needs no other turn.
            Caller here = caller.stayingOnItsMount();
            createDirectories(
                    name.resolvedTo(location.directory(), location.fileSystem().name()), ANYONE, here);
            ensureDirectory(name, place(name, here), permissions, here);
        }
    }

    private void mkdir(Place place, int permissions, Caller caller) {
        place.change(NameCall.MKDIR, caller, (namespace, path) -> namespace.createDirectory(path, permissions));
        locator.directories().note(place.location());
    }

    private void ensureDirectory(FileName name, Place place, int permissions, Caller caller) {
        try {
            mkdir(place, permissions, caller);
        } catch (HintIOException failure) {
            if (!Failures.is(failure, Errno.EEXIST)) {
                throw failure;
            }
            requireDirectoryThere(name, caller);
        }
    }

    /** For a name that is taken: fails with {@code EEXIST} unless it leads to a directory. */
    private void requireDirectoryThere(FileName name, Caller caller) {
        try {
            if (stat(name, caller).kind() == FileInfo.Kind.DIRECTORY) {
                return;
            }
        } catch (HintIOException failure) {
            if (!Failures.is(failure, Errno.ENOENT)) {
                throw failure;
            }
        }
        throw new HintIOException(Errno.EEXIST);
    }

    public void delete(FileName name, Caller caller) {
        name.requireFileName();
        remove(place(name, caller), caller, Namespace::deleteFile);
    }

    public void deleteDirectory(FileName name, Caller caller) {
        remove(place(name, caller), caller, Namespace::deleteDirectory);
    }

    private void remove(Place place, Caller caller, Place.Change removal) {
        place.change(NameCall.DELETE, caller, removal);
        noteChange(place.location());
    }

    public void rename(FileName from, FileName to, boolean onlyIfAbsent, Caller caller) {
        Pair pair = onOneMount(from, to, caller);
        Location target = pair.second;
        pair.first.change(NameCall.RENAME, caller, (namespace, source) -> {
            if (from.demandsDirectory() || to.demandsDirectory()) {
                requireDirectory(namespace.stat(source));
            }
            if (onlyIfAbsent) {
                ExclusiveRename.make(target.mount(), namespace, source, target.target());
            } else {
                StaleNames.confirmFile(target.mount(), namespace, target.target());
                namespace.rename(source, target.target());
            }
        });
        noteChange(pair.first.location());
        noteChange(target);
    }

    public void createLink(FileName link, FileName existing, Caller caller) {
        link.requireFileName();
        existing.requireFileName();
        Pair pair = onOneMount(existing, link, caller);
        pair.first.change(NameCall.LINK, caller, (namespace, path) -> namespace.createLink(pair.second.target(), path));
    }

    private record Pair(Place first, Location second) {}

    /**
     * Fails with {@code EXDEV} unless both names are on one mount. The kernel would refuse too, but only after looking up
     * both names, so a hung second mount would hold a thread of the first. A cached directory may be out of date, so the
     * names are located afresh before the call is refused.
     */
    private Pair onOneMount(FileName first, FileName second, Caller caller) {
        for (boolean afresh = false; ; afresh = true) {
            Pair pair = new Pair(place(first, caller), locator.locate(second, caller));
            if (pair.second.mount() == pair.first.location().mount()) {
                return pair;
            }
            if (afresh) {
                throw new HintIOException(Errno.EXDEV);
            }
            locator.directories().forgetAll();
        }
    }

    public void createSymbolicLink(FileName link, Path target, Caller caller) {
        link.requireFileName();
        place(link, caller)
                .change(NameCall.LINK, caller, (namespace, path) -> namespace.createSymbolicLink(path, target));
    }

    public void setPermissions(FileName name, int permissions, Caller caller) {
        requirePermissions(permissions);
        checkSlash(name, caller);
        Place place = placeBehindLinks(name, caller);
        place.change(NameCall.SETATTR, caller, (namespace, path) -> {
            namespace.setPermissions(path, permissions);
            place.requireKept("mode", now -> now.permissions() == permissions);
        });
    }

    public void setTimes(FileName name, Instant modified, Instant accessed, Caller caller) {
        placeOfAttributes(name, caller)
                .change(NameCall.SETATTR, caller, (namespace, path) -> namespace.setTimes(path, modified, accessed));
    }

    public void setOwner(FileName name, String owner, String group, Caller caller) {
        Place place = placeOfAttributes(name, caller);
        place.change(NameCall.SETATTR, caller, (namespace, path) -> {
            namespace.setOwner(path, owner, group);
            place.requireKept(
                    "owner", now -> now.owner().equals(owner) && now.group().equals(group));
        });
    }

    public FileAttributes attributes(FileName name, Caller caller) {
        Place place = placeOfAttributes(name, caller);
        FileAttributes found = place.call(NameCall.STAT, caller, AttributeReader::read);
        if (found.info().kind() == FileInfo.Kind.DIRECTORY) {
            locator.directories().note(place.location());
        }
        return found;
    }

    public List<String> setAccess(FileName name, FileAttributes like, Caller caller) {
        requirePermissions(like.info().permissions());
        return placeOfAttributes(name, caller)
                .call(NameCall.SETATTR, caller, (namespace, path) -> AccessTransfer.apply(namespace, path, like));
    }

    /** The name itself, even if it is a link, unless a slash at its end asks for the directory behind it. */
    private Place placeOfAttributes(FileName name, Caller caller) {
        checkSlash(name, caller);
        return name.demandsDirectory() ? placeBehindLinks(name, caller) : place(name, caller);
    }

    public void syncDirectory(FileName name, Caller caller) {
        Place place = placeBehindLinks(name, caller);
        place.change(
                NameCall.SYNC_DIRECTORY,
                caller,
                (namespace, path) -> place.driver().syncDirectory(path));
    }

    public void refuseLinksBelow(FileName name, Caller caller) {
        Place place = placeBehindLinks(name, caller);
        Location top = place.location();
        place.change(NameCall.LOOKUP, caller, (namespace, followed) -> namespace.refuseLinksBelow(top.path()));
        locator.refuseLinksBelow(top);
        // A descriptor that is kept open may have been reached through a link.
        changed.accept(top);
    }

    private void checkSlash(FileName name, Caller caller) {
        if (name.demandsDirectory()) {
            stat(name, caller);
        }
    }

    /** Tells the locator and the kept files that this name, and every name below it, may lead elsewhere now. */
    public void noteChange(Location location) {
        locator.directories().forget(location);
        changed.accept(location);
    }

    public static void requirePermissions(int permissions) {
        if ((permissions & ~07777) != 0) {
            throw new HintIOException(ErrorClass.ARG, "the permissions are not between 0 and 07777");
        }
    }
}
