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
import io.hintio.internal.engine.Closing;
import io.hintio.internal.engine.Controls;
import io.hintio.internal.engine.Descriptors;
import io.hintio.internal.engine.FileSpec;
import io.hintio.internal.engine.OpenFile;
import io.hintio.internal.fs.Location;
import io.hintio.internal.site.Drivers;
import io.hintio.internal.site.Site;
import io.hintio.internal.thread.BlockingPool;
import io.hintio.internal.thread.Failures;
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
        return site.hints().flatMap(siteHints -> {
            // A replacement needs to know the link's target, and a layout is set before the driver could object.
            if (call.has(Mode.REPLACE)) {
                return openExamined(call, siteHints, false);
            }
            return site.locator().locate(call.target()).flatMap(location -> {
                if (location.fileSystem().layouts().isPresent() && call.has(Mode.CREATE) && !location.examined()) {
                    return openExamined(call, siteHints, false);
                }
                return openAt(call, siteHints, location)
                        .onErrorResume(
                                failure -> Failures.is(failure, Errno.ELOOP),
                                link -> openExamined(call, siteHints, true));
            });
        });
    }

    private Mono<Session> openExamined(OpenCall call, SiteHints siteHints, boolean afresh) {
        return site.locator().examine(call.target(), afresh).flatMap(location -> openAt(call, siteHints, location));
    }

    private Mono<Session> openAt(OpenCall call, SiteHints siteHints, Location location) {
        MergedHints hints = merge(siteHints, location, call.info());
        if (!call.has(Mode.REPLACE)) {
            return openFile(call, location, hints, null);
        }
        return pool.call(() -> Optional.ofNullable(Replacement.plan(location)))
                .flatMap(replacement -> openFile(call, location, hints, replacement.orElse(null)));
    }

    private Mono<Session> openFile(
            OpenCall call, Location location, MergedHints hints, @Nullable Replacement replacement) {
        OpenRequest request = request(call, location, hints, replacement);
        Optional<FileSystemType.Layouts> layouts = location.fileSystem().layouts();
        return layouts.isEmpty()
                ? openRequest(call, location, hints, request, replacement, Mono.just(Info.empty()))
                : pool.call(() -> Striping.create(layouts.get(), request, hints))
                        .flatMap(rest -> openRequest(
                                call,
                                location,
                                hints,
                                rest,
                                replacement,
                                pool.call(() -> Striping.read(layouts.get(), rest.path()))));
    }

    private Mono<Session> openRequest(
            OpenCall call,
            Location location,
            MergedHints hints,
            OpenRequest request,
            @Nullable Replacement replacement,
            Mono<Info> layout) {
        DescriptorOpener opener = new DescriptorOpener(site.drivers(), request, hints, call.has(Mode.UNIQUE_OPEN));
        Path newEntryIn = call.has(Mode.CREATE) && !call.has(Mode.REPLACE) ? location.directory() : null;
        FileSpec spec = new FileSpec(
                call.name(),
                call.modes(),
                1,
                location.fileSystem(),
                location.volume(),
                opener.driver(),
                call.loop(),
                newEntryIn);
        Mono<Descriptors> descriptors = replacement == null
                ? opener.open()
                : Cleanup.onError(opener.open(), pool.run(() -> replacement.discard(opener.driver())));
        return descriptors.flatMap(opened -> {
            OpenFile file = OpenFile.of(spec, site.resources(), hints, opened);
            Mono<Void> prepared = replacement == null
                    ? Controls.advise(file)
                    : pool.run(replacement::inherit).then(Controls.advise(file));
            return prepared.then(layout)
                    .<Session>map(actual -> new SoloSession(file, location, actual, replacement))
                    .onErrorResume(failure -> Cleanup.thenFail(abandon(file, replacement), failure));
        });
    }

    private Mono<Void> abandon(OpenFile file, @Nullable Replacement replacement) {
        Mono<Void> closed = Closing.close(file, false);
        return replacement == null
                ? closed
                : Cleanup.always(
                        closed, pool.run(() -> replacement.discard(file.spec().driver())));
    }

    /** The report that an open of this name would give, without touching the file. */
    public Mono<Hints> explain(OpenCall call) {
        return site.hints().zipWith(site.locator().examine(call.target(), false), (siteHints, location) -> {
            MergedHints hints = merge(siteHints, location, call.info());
            Drivers.Choice choice = site.drivers().choose(request(call, location, hints, null), hints);
            choice.offer().release();
            return hints.report(new FileFacts(
                    choice.driver().name(),
                    location.fileSystem().name(),
                    location.volume().type(),
                    Set.of(),
                    0,
                    choice.refused(),
                    Info.empty(),
                    List.of()));
        });
    }

    /** Removes a file's name. A link is removed, not its target. */
    public Mono<Void> delete(OpenCall call) {
        return site.hints().zipWith(site.locator().locate(call.target())).flatMap(found -> {
            Location location = found.getT2();
            MergedHints hints = merge(found.getT1(), location, call.info());
            Drivers.Choice choice = site.drivers().choose(request(call, location, hints, null), hints);
            choice.offer().release();
            return pool.run(() -> {
                if (Files.isDirectory(location.path(), LinkOption.NOFOLLOW_LINKS)) {
                    throw new HintIOException(Errno.EISDIR);
                }
                choice.driver().backend().delete(location.path());
            });
        });
    }

    private static MergedHints merge(SiteHints siteHints, Location location, Info info) {
        return siteHints.merge(
                location.path().normalize().toString(),
                info,
                Info.empty(),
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
