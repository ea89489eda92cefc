package io.hintio.internal.names;

import io.hintio.core.Errno;
import io.hintio.core.ErrorClass;
import io.hintio.core.FileAttributes;
import io.hintio.core.FileInfo;
import io.hintio.core.HintIOException;
import io.hintio.core.Info;
import io.hintio.core.internal.hints.MergedHints;
import io.hintio.core.internal.hints.SiteHints;
import io.hintio.internal.access.AccessTransfer;
import io.hintio.internal.access.AttributeReader;
import io.hintio.internal.mount.Cancellation;
import io.hintio.internal.mount.Drivers;
import io.hintio.internal.mount.FileInfos;
import io.hintio.internal.mount.FileName;
import io.hintio.internal.mount.HintSource;
import io.hintio.internal.mount.Location;
import io.hintio.internal.mount.Locator;
import io.hintio.internal.mount.NameCall;
import io.hintio.internal.runtime.Failures;
import io.hintio.spi.Namespace;
import io.hintio.spi.OpenRequest;
import java.nio.file.Path;
import java.time.Instant;
import java.util.EnumSet;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import reactor.core.publisher.Mono;

/**
 * The calls about one or two names. Each makes its call without checking anything first, and investigates only if that
 * fails. So one that succeeds in a cached directory costs a single call to the storage. Each {@code Mono} signals on
 * any thread.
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
    public Mono<Place> place(NameRequest request) {
        return locator.locate(request.name(), request.cancellation())
                .flatMap(location -> withDriver(request, location));
    }

    /** As {@link #place}, for a file that hintio keeps for itself. The site's hints do not apply. */
    public Mono<Place> placeOwn(NameRequest request) {
        return locator.locate(request.name(), request.cancellation())
                .map(location -> withDriver(request, location, SiteHints.NONE));
    }

    /** As {@link #place}, but follows the name if it is a link. */
    public Mono<Place> placeBehindLinks(NameRequest request) {
        return locator.examine(request.name(), request.cancellation())
                .flatMap(location -> withDriver(request, location));
    }

    /** A name is served by the driver that would open it for reading. */
    private Mono<Place> withDriver(NameRequest request, Location location) {
        return hints.get().map(site -> withDriver(request, location, site));
    }

    private Place withDriver(NameRequest request, Location location, SiteHints site) {
        MergedHints merged = HintSource.merge(site, location, Info.empty(), Info.empty());
        OpenRequest open = new OpenRequest(
                location.target(),
                EnumSet.of(OpenRequest.Flag.READ),
                0,
                location.volume(),
                request.loop().eventLoop(),
                merged.values());
        return new Place(
                location, drivers.probe(open, location.fileSystem(), merged).driver());
    }

    public Mono<FileInfo> lstat(NameRequest request) {
        return request.name().demandsDirectory() ? stat(request) : statItself(request);
    }

    private Mono<FileInfo> statItself(NameRequest request) {
        return place(request).flatMap(place -> place.call(NameCall.STAT, request.cancellation(), Namespace::stat));
    }

    public Mono<FileInfo> stat(NameRequest request) {
        Mono<FileInfo> target = statItself(request)
                .flatMap(own -> own.kind() != FileInfo.Kind.LINK
                        ? Mono.just(own)
                        : placeBehindLinks(request)
                                .flatMap(place -> place.call(
                                        NameCall.STAT,
                                        request.cancellation(),
                                        (namespace, followed) -> namespace.statTarget(
                                                place.location().path())))
                                .map(found -> FileInfos.at(own.path(), found)));
        return request.name().demandsDirectory() ? target.doOnNext(NameOperations::requireDirectory) : target;
    }

    private static void requireDirectory(FileInfo found) {
        if (found.kind() != FileInfo.Kind.DIRECTORY) {
            throw new HintIOException(Errno.ENOTDIR);
        }
    }

    public Mono<Path> readLink(NameRequest request) {
        return place(request)
                .flatMap(place -> place.call(
                        NameCall.READLINK,
                        request.cancellation(),
                        (namespace, path) -> namespace
                                .readLink(path)
                                .orElseThrow(() -> new HintIOException(
                                        ErrorClass.BAD_FILE, "it is not a symbolic link", Errno.EINVAL, null))));
    }

    /** Makes one directory. A name that is taken fails with {@code EEXIST}, whatever it is. */
    public Mono<Void> createDirectory(NameRequest request, int permissions) {
        requirePermissions(permissions);
        return place(request).flatMap(place -> mkdir(request, place, permissions));
    }

    /** Makes the directory with these permissions, and any that are missing above it with the usual ones. */
    public Mono<Void> createDirectories(NameRequest request, int permissions) {
        requirePermissions(permissions);
        return place(request)
                .flatMap(place -> createDirectory(request, place, permissions)
                        .onErrorResume(failure -> Failures.is(failure, Errno.ENOENT), noParent -> {
                            Location location = place.location();
                            FileName parent = request.name()
                                    .resolvedTo(
                                            location.directory(),
                                            location.fileSystem().name());
                            return location.directory().equals(location.target())
                                    ? Mono.error(noParent)
                                    : createDirectories(request.about(parent), ANYONE)
                                            .then(Mono.defer(() -> place(request)))
                                            .flatMap(again -> createDirectory(request, again, permissions));
                        }));
    }

    private Mono<Void> mkdir(NameRequest request, Place place, int permissions) {
        return place.change(
                        NameCall.MKDIR,
                        request.cancellation(),
                        (namespace, path) -> namespace.createDirectory(path, permissions))
                .doOnSuccess(made -> locator.noteDirectory(place.location()));
    }

    private Mono<Void> createDirectory(NameRequest request, Place place, int permissions) {
        return mkdir(request, place, permissions)
                .onErrorResume(
                        failure -> Failures.is(failure, Errno.EEXIST),
                        taken -> stat(request)
                                .onErrorComplete(failure -> Failures.is(failure, Errno.ENOENT))
                                .filter(found -> found.kind() == FileInfo.Kind.DIRECTORY)
                                .switchIfEmpty(Mono.error(taken))
                                .then());
    }

    public Mono<Void> delete(NameRequest request) {
        request.name().requireFileName();
        return remove(request, Namespace::deleteFile);
    }

    public Mono<Void> deleteDirectory(NameRequest request) {
        return remove(request, Namespace::deleteDirectory);
    }

    private Mono<Void> remove(NameRequest request, Place.Change removal) {
        return place(request)
                .flatMap(place -> place.change(NameCall.DELETE, request.cancellation(), removal)
                        .doOnSuccess(gone -> noteChange(place.location())));
    }

    public Mono<Void> rename(NameRequest request, FileName to, boolean onlyIfAbsent) {
        return onOneMount(
                request,
                to,
                (source, target) -> source.change(NameCall.RENAME, request.cancellation(), (namespace, from) -> {
                            if (request.name().demandsDirectory() || to.demandsDirectory()) {
                                requireDirectory(namespace.stat(from));
                            }
                            if (onlyIfAbsent) {
                                ExclusiveRename.make(target.mount(), namespace, from, target.target());
                            } else {
                                namespace.rename(from, target.target());
                            }
                        })
                        .doOnSuccess(renamed -> {
                            noteChange(source.location());
                            noteChange(target);
                        }));
    }

    public Mono<Void> createLink(NameRequest request, FileName existing) {
        request.name().requireFileName();
        existing.requireFileName();
        return onOneMount(
                request.about(existing),
                request.name(),
                (source, link) -> source.change(
                        NameCall.LINK,
                        request.cancellation(),
                        (namespace, path) -> namespace.createLink(link.target(), path)));
    }

    /**
     * Runs the work if both names are on one mount, and otherwise fails with {@code EXDEV}. The kernel would refuse
     * too, but only after looking up both names, so a hung second mount would hold a thread of the first. A cached
     * directory may be out of date, so the names are located afresh before the call is refused.
     */
    private Mono<Void> onOneMount(NameRequest request, FileName other, BiFunction<Place, Location, Mono<Void>> work) {
        Mono<Mono<Void>> ifTogether = Mono.defer(() -> place(request))
                .flatMap(first -> locator.locate(other, request.cancellation())
                        .filter(second -> second.mount() == first.location().mount())
                        .map(second -> work.apply(first, second)));
        return ifTogether
                .switchIfEmpty(Mono.fromRunnable(locator::forgetAll).then(ifTogether))
                .switchIfEmpty(Mono.error(() -> new HintIOException(Errno.EXDEV)))
                .flatMap(call -> call);
    }

    public Mono<Void> createSymbolicLink(NameRequest request, Path target) {
        request.name().requireFileName();
        return place(request)
                .flatMap(place -> place.change(
                        NameCall.LINK,
                        request.cancellation(),
                        (namespace, link) -> namespace.createSymbolicLink(link, target)));
    }

    public Mono<Void> setPermissions(NameRequest request, int permissions) {
        requirePermissions(permissions);
        return checkSlash(request)
                .then(placeBehindLinks(request))
                .flatMap(place -> place.change(NameCall.SETATTR, request.cancellation(), (namespace, path) -> {
                    namespace.setPermissions(path, permissions);
                    place.requireKept("mode", now -> now.permissions() == permissions);
                }));
    }

    public Mono<Void> setTimes(NameRequest request, Instant modified, Instant accessed) {
        return placeOfAttributes(request)
                .flatMap(place -> place.change(
                        NameCall.SETATTR,
                        request.cancellation(),
                        (namespace, path) -> namespace.setTimes(path, modified, accessed)));
    }

    public Mono<Void> setOwner(NameRequest request, String owner, String group) {
        return placeOfAttributes(request)
                .flatMap(place -> place.change(NameCall.SETATTR, request.cancellation(), (namespace, path) -> {
                    namespace.setOwner(path, owner, group);
                    place.requireKept(
                            "owner",
                            now -> now.owner().equals(owner) && now.group().equals(group));
                }));
    }

    public Mono<FileAttributes> attributes(NameRequest request) {
        return placeOfAttributes(request)
                .flatMap(place -> place.call(NameCall.STAT, request.cancellation(), AttributeReader::read));
    }

    public Mono<List<String>> setAccess(NameRequest request, FileAttributes like) {
        requirePermissions(like.info().permissions());
        return placeOfAttributes(request)
                .flatMap(place -> place.call(
                        NameCall.SETATTR,
                        request.cancellation(),
                        (namespace, path) -> AccessTransfer.apply(namespace, path, like)));
    }

    /** The name itself, even if it is a link, unless a slash at its end asks for the directory behind it. */
    private Mono<Place> placeOfAttributes(NameRequest request) {
        return checkSlash(request).then(request.name().demandsDirectory() ? placeBehindLinks(request) : place(request));
    }

    /** Always runs on a pool thread. A waiting caller's thread may be interrupted, which would abort the JDK's sync. */
    public Mono<Void> syncDirectory(NameRequest request) {
        Cancellation onPool = new Cancellation();
        request.cancellation().listen(onPool::cancel);
        return placeBehindLinks(request)
                .flatMap(place -> place.change(
                        NameCall.SYNC_DIRECTORY,
                        onPool,
                        (namespace, path) -> place.driver().syncDirectory(path)));
    }

    public Mono<Void> refuseLinksBelow(NameRequest request) {
        return placeBehindLinks(request)
                .flatMap(place -> place.change(
                                NameCall.LOOKUP,
                                request.cancellation(),
                                (namespace, followed) -> namespace.refuseLinksBelow(
                                        place.location().path()))
                        .doOnSuccess(done -> {
                            locator.refuseLinksBelow(place.location());
                            // A descriptor that is kept open may have been reached through a link.
                            changed.accept(place.location());
                        }));
    }

    private Mono<Void> checkSlash(NameRequest request) {
        return request.name().demandsDirectory() ? stat(request).then() : Mono.empty();
    }

    /** Tells the locator and the kept files that this name, and every name below it, may lead elsewhere now. */
    public void noteChange(Location location) {
        locator.forget(location);
        changed.accept(location);
    }

    public static void requirePermissions(int permissions) {
        if ((permissions & ~07777) != 0) {
            throw new HintIOException(ErrorClass.ARG, "the permissions are not between 0 and 07777");
        }
    }
}
