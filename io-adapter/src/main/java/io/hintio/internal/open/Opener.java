package io.hintio.internal.open;

import io.hintio.core.Errno;
import io.hintio.core.HintIOException;
import io.hintio.core.Hints;
import io.hintio.core.Info;
import io.hintio.core.Mode;
import io.hintio.core.internal.hints.FileFacts;
import io.hintio.core.internal.hints.HintTable;
import io.hintio.core.internal.hints.MergedHints;
import io.hintio.core.internal.hints.SiteHints;
import io.hintio.internal.file.Closing;
import io.hintio.internal.file.Controls;
import io.hintio.internal.file.Descriptors;
import io.hintio.internal.file.FileSpec;
import io.hintio.internal.file.OpenFile;
import io.hintio.internal.mount.Drivers;
import io.hintio.internal.mount.Location;
import io.hintio.internal.runtime.BlockingPool;
import io.hintio.internal.runtime.Cleanup;
import io.hintio.internal.runtime.Failures;
import io.hintio.spi.FileSystemType;
import io.hintio.spi.OpenRequest;
import io.hintio.spi.OpenRequest.Flag;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;

/** Opens, explains and deletes files for one rank. An open must not be cancelled: {@link Sessions} sees to that. */
public final class Opener {
    private final Site site;
    private final BlockingPool pool;

    public Opener(Site site) {
        this.site = site;
        this.pool = site.resources().blocking();
    }

    public Mono<Session> open(OpenCall call) {
        SiteHints known = site.hintsIfRead();
        return known != null ? open(call, known) : site.hints().flatMap(siteHints -> open(call, siteHints));
    }

    private Mono<Session> open(OpenCall call, SiteHints siteHints) {
        // A replacement needs to know the link's target, and a layout is set before the driver could object.
        Location known = call.has(Mode.REPLACE) ? null : site.locator().recall(call.target());
        if (known == null || (known.fileSystem().layouts().isPresent() && call.has(Mode.CREATE) && !known.examined())) {
            return openExamined(call, siteHints, false);
        }
        return openAt(call, siteHints, known)
                .onErrorResume(failure ->
                        Failures.is(failure, Errno.ELOOP) ? openExamined(call, siteHints, true) : Mono.error(failure));
    }

    private Mono<Session> openExamined(OpenCall call, SiteHints siteHints, boolean afresh) {
        return site.locator().examine(call.target(), afresh).flatMap(found -> openAt(call, siteHints, found));
    }

    @SuppressWarnings("unchecked") // A Mono only gives values out, and Mono.cast would cost an operator.
    private Mono<Session> openAt(OpenCall call, SiteHints siteHints, Location location) {
        Mono<? extends Session> session = openFirst(call, location, merge(siteHints, location, call), 1);
        return (Mono<Session>) session;
    }

    /** Opens the file as the first of its ranks, which is the one to create, truncate or replace it. */
    Mono<SoloSession> openFirst(OpenCall call, Location location, MergedHints hints, int ranks) {
        if (!call.has(Mode.REPLACE)) {
            return openFile(call, location, hints, ranks, null);
        }
        return pool.call(() -> Optional.ofNullable(Replacement.plan(location)))
                .flatMap(replacement -> openFile(call, location, hints, ranks, replacement.orElse(null)));
    }

    /** Opens a file that the first rank has prepared at {@code path}, now or when an operation first needs it. */
    Mono<OpenFile> openPrepared(OpenCall call, Location location, MergedHints hints, Path path, boolean deferred) {
        OpenRequest whole = request(call, location, hints, null);
        Set<Flag> flags = EnumSet.copyOf(whole.flags());
        flags.removeAll(List.of(Flag.CREATE, Flag.EXCLUSIVE, Flag.TRUNCATE));
        OpenRequest request = new OpenRequest(path, flags, whole.permissions(), whole.volume(), whole.eventLoop());
        DescriptorOpener opener = new DescriptorOpener(site.drivers(), request, hints, call.has(Mode.UNIQUE_OPEN));
        FileSpec spec = spec(call, location, call.group().size(), opener, null);
        if (deferred) {
            return Mono.just(OpenFile.deferred(spec, site.resources(), hints, opener.openLater()));
        }
        return opener.open()
                .map(opened -> OpenFile.of(spec, site.resources(), hints, opened))
                .delayUntil(file -> Cleanup.onError(Controls.advise(file), abandon(file, null)));
    }

    private Mono<SoloSession> openFile(
            OpenCall call, Location location, MergedHints hints, int ranks, @Nullable Replacement replacement) {
        OpenRequest request = request(call, location, hints, replacement);
        Optional<FileSystemType.Layouts> layouts = location.fileSystem().layouts();
        if (layouts.isEmpty()) {
            return openRequest(call, location, hints, ranks, request, replacement, null);
        }
        // Setting a layout creates the file, so a driver that would refuse it must say so first.
        probe(call, location, hints);
        Mono<Info> layout = pool.call(() -> Striping.read(layouts.get(), request.path()));
        return pool.call(() -> Striping.create(layouts.get(), request, hints))
                .flatMap(rest -> openRequest(call, location, hints, ranks, rest, replacement, layout));
    }

    private Mono<SoloSession> openRequest(
            OpenCall call,
            Location location,
            MergedHints hints,
            int ranks,
            OpenRequest request,
            @Nullable Replacement replacement,
            @Nullable Mono<Info> layout) {
        DescriptorOpener opener = new DescriptorOpener(site.drivers(), request, hints, call.has(Mode.UNIQUE_OPEN));
        Path newEntryIn = call.has(Mode.CREATE) && !call.has(Mode.REPLACE) ? location.directory() : null;
        FileSpec spec = spec(call, location, ranks, opener, newEntryIn);
        if (replacement == null
                && layout == null
                && hints.get(HintTable.ACCESS_STYLE).isEmpty()) {
            return opener.open()
                    .map(opened -> new SoloSession(
                            OpenFile.of(spec, site.resources(), hints, opened), location, Info.empty(), null));
        }
        Mono<Descriptors> descriptors = replacement == null
                ? opener.open()
                : Cleanup.onError(opener.open(), pool.run(() -> replacement.discard(opener.driver())));
        return descriptors.flatMap(opened -> {
            OpenFile file = OpenFile.of(spec, site.resources(), hints, opened);
            Mono<Void> prepared = replacement == null
                    ? Controls.advise(file)
                    : pool.run(replacement::inherit).then(Controls.advise(file));
            return prepared.then(layout == null ? Mono.just(Info.empty()) : layout)
                    .map(actual -> new SoloSession(file, location, actual, replacement))
                    .onErrorResume(failure -> Cleanup.thenFail(abandon(file, replacement), failure));
        });
    }

    private static FileSpec spec(
            OpenCall call, Location location, int ranks, DescriptorOpener opener, @Nullable Path newEntryIn) {
        return new FileSpec(
                call.name(),
                call.modes(),
                ranks,
                location.fileSystem(),
                location.volume(),
                opener.driver(),
                call.loop(),
                newEntryIn);
    }

    /** Undoes an open that has failed later on. It never removes the file itself. */
    Mono<Void> abandon(OpenFile file, @Nullable Replacement replacement) {
        Mono<Void> closed = Closing.close(file, false);
        return replacement == null
                ? closed
                : Cleanup.always(
                        closed, pool.run(() -> replacement.discard(file.spec().driver())));
    }

    /** The driver that would serve the file, with its offer already given back. */
    Drivers.Choice probe(OpenCall call, Location location, MergedHints hints) {
        Drivers.Choice choice = site.drivers().choose(request(call, location, hints, null), hints);
        choice.offer().release();
        return choice;
    }

    /** The report that an open of this name would give, without touching the file. */
    public Mono<Hints> explain(OpenCall call) {
        return site.locator().examine(call.target(), false).flatMap(location -> explain(call, location));
    }

    /** The same for a name that is already located. */
    public Mono<Hints> explain(OpenCall call, Location location) {
        Mono<Info> layout = Mono.justOrEmpty(location.fileSystem().layouts())
                .flatMap(layouts -> pool.call(() ->
                        Files.isRegularFile(location.path()) ? Striping.read(layouts, location.path()) : Info.empty()))
                .defaultIfEmpty(Info.empty());
        return site.hints().zipWith(layout, (siteHints, actual) -> {
            MergedHints hints = merge(siteHints, location, call);
            Drivers.Choice choice = probe(call, location, hints);
            return hints.report(new FileFacts(
                    choice.driver().name(),
                    location.fileSystem().name(),
                    location.volume().type(),
                    Set.of(),
                    0,
                    choice.refused(),
                    actual,
                    List.of()));
        });
    }

    /** Removes a file's name. A link is removed, not its target. */
    public Mono<Void> delete(OpenCall call) {
        return site.hints().zipWith(site.locator().locate(call.target())).flatMap(found -> {
            Location location = found.getT2();
            MergedHints hints = merge(found.getT1(), location, call);
            Drivers.Choice choice = probe(call, location, hints);
            return pool.run(() -> {
                if (Files.isDirectory(location.path(), LinkOption.NOFOLLOW_LINKS)) {
                    throw new HintIOException(Errno.EISDIR);
                }
                choice.driver().backend().delete(location.path());
            });
        });
    }

    static MergedHints merge(SiteHints siteHints, Location location, OpenCall call) {
        return siteHints.merge(
                location.path().normalize().toString(),
                call.info(),
                call.group().info(),
                location.fileSystem().defaultHints());
    }

    private static OpenRequest request(
            OpenCall call, Location location, MergedHints hints, @Nullable Replacement replacement) {
        Set<Flag> flags = EnumSet.noneOf(Flag.class);
        set(flags, Flag.READ, !call.has(Mode.WRITE));
        set(flags, Flag.WRITE, call.has(Mode.WRITE) || call.has(Mode.READ_WRITE));
        set(flags, Flag.CREATE, replacement != null || call.has(Mode.CREATE));
        set(flags, Flag.EXCLUSIVE, replacement != null || (call.has(Mode.CREATE) && call.has(Mode.EXCLUSIVE)));
        set(flags, Flag.TRUNCATE, replacement == null && call.has(Mode.TRUNCATE));
        set(flags, Flag.NO_FOLLOW, !location.examined());
        set(flags, Flag.LINK_FREE, location.linkFree());
        int permissions = hints.get(HintTable.FILE_PERM);
        return new OpenRequest(
                replacement == null ? location.path() : replacement.temporary(),
                flags,
                replacement == null ? permissions : replacement.permissions(permissions),
                location.volume(),
                call.loop().eventLoop());
    }

    private static void set(Set<Flag> flags, Flag flag, boolean on) {
        if (on) {
            flags.add(flag);
        }
    }
}
