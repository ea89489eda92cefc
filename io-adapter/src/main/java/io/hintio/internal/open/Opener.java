package io.hintio.internal.open;

import io.hintio.core.Errno;
import io.hintio.core.FileInfo;
import io.hintio.core.Hints;
import io.hintio.core.Info;
import io.hintio.core.Mode;
import io.hintio.core.internal.hints.HintTable;
import io.hintio.core.internal.hints.SiteHints;
import io.hintio.group.internal.Member;
import io.hintio.internal.file.Controls;
import io.hintio.internal.file.OpenFile;
import io.hintio.internal.file.PromptClose;
import io.hintio.internal.mount.Cancellation;
import io.hintio.internal.mount.Drivers;
import io.hintio.internal.mount.HintSource;
import io.hintio.internal.mount.Location;
import io.hintio.internal.mount.Locator;
import io.hintio.internal.mount.NameCall;
import io.hintio.internal.mount.StaleNames;
import io.hintio.internal.mount.Trait;
import io.hintio.internal.mount.Trust;
import io.hintio.internal.names.Place;
import io.hintio.internal.names.Replacement;
import io.hintio.internal.runtime.Chain;
import io.hintio.internal.runtime.Cleanup;
import io.hintio.internal.runtime.Failures;
import io.hintio.internal.runtime.Resources;
import io.hintio.spi.FileSystemType;
import io.hintio.spi.Namespace;
import io.hintio.spi.OpenRequest;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/**
 * Opens files, for a single caller and for each rank of a group. {@link #pipeline} lists the steps.
 *
 * <p>The subscriber must not cancel, because a descriptor that arrived afterwards would never be closed. A caller gives
 * up through the call's {@link Cancellation} instead.
 */
public final class Opener {
    private final Locator locator;
    private final Drivers drivers;
    private final HintSource hints;
    private final Resources resources;
    private final KeptFiles kept;
    private final Peers nobody;
    private final AggregatorChoice aggregators = new AggregatorChoice();

    public Opener(Locator locator, Drivers drivers, HintSource hints, Resources resources, KeptFiles kept) {
        this.locator = locator;
        this.drivers = drivers;
        this.hints = hints;
        this.resources = resources;
        this.kept = kept;
        this.nobody = new Peers.None(hints);
    }

    /** Opens a file for this caller alone, even if the call has a group. */
    public Mono<Session> open(OpenCall call) {
        check(call);
        // If the name itself is a link, it may lead to another mount with other rules. Few names are links, so the
        // first try saves the call that would check, and opens with NO_FOLLOW. If that fails with ELOOP, the name is a
        // link: the second try reads it, finds its target's mount and opens again.
        return pipeline(locator.locate(call.name(), call.cancellation()), call, nobody)
                .recover(failure -> Failures.is(failure, Errno.ELOOP) && !call.has(Mode.NO_FOLLOW)
                        ? pipeline(locator.examine(call.name(), call.cancellation()), call, nobody)
                        : Mono.error(failure));
    }

    /**
     * Opens one file on all ranks of the call's group. Unlike {@link #open}, it checks first whether the name is a
     * link, because one rank cannot repeat the collective steps of an open without the others.
     */
    public Mono<Session> openTogether(OpenCall asked) {
        OpenCall call = asked.uncancellable();
        return Member.of(call.group()).channel(call.loop()::executeFairly).collective("open", step -> {
            check(call);
            Peers peers = new GroupPeers(step, hints, drivers, locator.fileSystems(), aggregators);
            return pipeline(locator.examine(call.name(), call.cancellation()), call, peers)
                    .onErrorMap(Failures::of);
        });
    }

    /** Opens a file that hintio reads or writes for itself. The site's hints do not apply, and a link is refused. */
    public Mono<Session> openOwn(OpenCall call) {
        return locator.locate(call.name(), call.cancellation())
                .map(location -> OpenPlan.of(
                        call, location, SiteHints.NONE, location.mount().trust().localLocks()))
                .flatMap(plan -> reach(plan, false));
    }

    private static void check(OpenCall call) {
        call.checkModes();
        call.name().requireFileName();
    }

    /** Every open takes these steps. A step that an open does not need passes the plan on as it is. */
    private Chain<Session> pipeline(Mono<Location> located, OpenCall call, Peers peers) {
        return Chain.from(located)
                .next(location -> peers.merge(call, location))
                .next(peers::awaitTurn)
                .next(plan -> peers == nobody && KeptFiles.serves(plan)
                        ? kept.share(plan, this::openToKeep)
                        : reach(plan, peers != nobody))
                .next(peers::join);
    }

    /** The steps that touch the file. */
    private Mono<SoloSession> reach(OpenPlan planned, boolean together) {
        return Chain.from(refreshName(planned, together))
                .next(this::planReplacement)
                .next(this::createWithLayout)
                .next(plan -> Chain.from(openDescriptors(plan, together)).next(file -> prepare(plan, file, together)));
    }

    private Mono<SoloSession> openToKeep(OpenCall call) {
        return locator.examine(call.name(), call.cancellation())
                .flatMap(location -> nobody.merge(call, location))
                .flatMap(plan -> reach(plan, false));
    }

    /**
     * Has a group's first rank refresh every component of the path with the server. All other ranks will open the file
     * that this rank gets, so a stale entry in its cache would lead the whole group to an old file.
     */
    private Mono<OpenPlan> refreshName(OpenPlan plan, boolean together) {
        if (!together || plan.follows() != null || !plan.mount().trust().cachesMayBeStale()) {
            return Mono.just(plan);
        }
        Namespace namespace = probe(plan).driver().namespace();
        return onMount(plan, NameCall.REFRESH, () -> {
            StaleNames.refreshWholePath(plan.mount(), namespace, plan.location().target(), Namespace.Doubt.MAY_EXIST);
            return plan;
        });
    }

    /** In mode {@code REPLACE}, looks at the existing file to plan the temporary file that will replace it. */
    private Mono<OpenPlan> planReplacement(OpenPlan plan) {
        if (!plan.call().has(Mode.REPLACE) || plan.follows() != null) {
            return Mono.just(plan);
        }
        Place place = new Place(plan.location(), probe(plan).driver());
        // A file with stripes is created by one call and opened by the next, which its mode must allow.
        int lent = Striping.wanted(plan.hints()).isEmpty()
                ? 0
                : Replacement.PRIVATE & ~plan.request().permissions();
        return onMount(plan, NameCall.STAT, () -> {
            Replacement replacement = Replacement.plan(place, plan.call().modes(), lent);
            return replacement == null ? plan : plan.replacing(replacement);
        });
    }

    /**
     * Creates the file with the stripe layout that the hints ask for. A layout can be set only at creation, so the file
     * system creates the file before the driver opens it.
     */
    private Mono<OpenPlan> createWithLayout(OpenPlan plan) {
        FileSystemType.Layouts layouts = drivers.layoutsOf(plan.location().fileSystem());
        if (layouts == null || !plan.request().has(OpenRequest.Flag.CREATE)) {
            return Mono.just(plan);
        }
        Info striping = Striping.wanted(plan.hints());
        if (striping.isEmpty()) {
            return Mono.just(plan);
        }
        // The driver is chosen first, so that an open which no driver accepts leaves no file behind.
        Namespace namespace = probe(plan).driver().namespace();
        return onMount(
                plan,
                NameCall.LAYOUT,
                () -> plan.leaving(StaleNames.call(
                        plan.mount(),
                        namespace,
                        plan.request().path(),
                        () -> Striping.create(layouts, plan.request(), striping))));
    }

    /** Chooses the driver and has it open the file. */
    private Mono<OpenFile> openDescriptors(OpenPlan plan, boolean together) {
        Replacement replacement = plan.replacement();
        Mono<OpenFile> opened = new DescriptorOpener(
                        plan, together ? plan.call().group().size() : 1, drivers, locator, resources)
                .open();
        // If createWithLayout has already created the temporary file, a failed open must remove it.
        return replacement == null || plan.request().has(OpenRequest.Flag.CREATE)
                ? opened
                : Cleanup.onError(opened, SoloSession.discard(replacement));
    }

    /** Makes the open file ready for the caller, and closes it again if that fails. */
    private Mono<SoloSession> prepare(OpenPlan plan, OpenFile file, boolean together) {
        Replacement replacement = plan.replacement();
        SoloSession session = new SoloSession(file, replacement);
        FileSystemType.Layouts layouts = drivers.layoutsOf(plan.location().fileSystem());
        List<Mono<Void>> steps = new ArrayList<>(0);
        if (replacement != null && (replacement.previous() != null || replacement.lent() != 0)) {
            steps.add(plan.mount().finish(NameCall.SETATTR, replacement.temporary(), replacement::admit));
        }
        if (layouts != null && plan.follows() == null) {
            Path path = plan.request().path();
            steps.add(plan.mount()
                    .finish(NameCall.LAYOUT, path, () -> file.setLayout(Striping.read(layouts, path, file))));
        }
        if (file.hasDescriptors() && plan.mount().trust().has(Trait.CLOSES_LATE)) {
            steps.add(PromptClose.demand(file));
        }
        if ((together || mayKeepOldBytes(plan, file))
                && file.hasDescriptors()
                && file.spec().cacheMayGoStale()) {
            steps.add(Controls.refreshAtOpen(file));
        }
        if (!plan.hints().get(HintTable.ACCESS_STYLE).isEmpty()) {
            steps.add(Controls.advise(file));
        }
        return steps.isEmpty()
                ? Mono.just(session)
                : Cleanup.onError(Flux.concat(steps).then(Mono.just(session)), session.undoOpen());
    }

    /** Whether this host may still serve what it cached of the file before the open. */
    private static boolean mayKeepOldBytes(OpenPlan plan, OpenFile file) {
        Trust trust = plan.mount().trust();
        // An NFS client keeps its cached pages over an open if the file's time is unchanged, and NFS 3 may give two
        // writes the same time. Taking a lock drops those pages.
        if (trust.has(Trait.WRITES_HIDE_OTHERS) && !file.spec().locking().offered()) {
            return true;
        }
        boolean startsEmpty =
                plan.request().has(OpenRequest.Flag.EXCLUSIVE) || plan.request().has(OpenRequest.Flag.TRUNCATE);
        return !startsEmpty && trust.needsRefreshWithout(Trait.OPENS_REFRESH_BYTES);
    }

    /** The report that an open of this name would give. It opens and creates nothing. */
    public Mono<Hints> explain(OpenCall call) {
        call.name().requireFileName();
        return locator.examine(call.name(), call.cancellation())
                .flatMap(location -> nobody.merge(call, location))
                .flatMap(plan -> {
                    Drivers.Choice choice = probe(plan);
                    return layoutIfExisting(plan, choice.driver().namespace())
                            .map(layout -> Report.ofName(plan, choice, layout));
                });
    }

    private Mono<Info> layoutIfExisting(OpenPlan plan, Namespace namespace) {
        Path path = plan.location().target();
        FileSystemType fileSystem = plan.location().fileSystem();
        FileSystemType.Layouts layouts = fileSystem.layouts().orElse(null);
        if (layouts == null && !fileSystem.driverSetsLayouts()) {
            return Mono.just(Info.empty());
        }
        return onMount(plan, NameCall.LAYOUT, () -> {
                    if (namespace.stat(path).kind() != FileInfo.Kind.FILE) {
                        return Info.empty();
                    }
                    return layouts == null ? namespace.layout(path) : Striping.read(layouts, path);
                })
                .onErrorComplete(failure -> Failures.is(failure, Errno.ENOENT, Errno.ENOTDIR, Errno.EACCES))
                .defaultIfEmpty(Info.empty());
    }

    private Drivers.Choice probe(OpenPlan plan) {
        return drivers.probe(plan.request(), plan.location().fileSystem(), plan.hints());
    }

    private static <T> Mono<T> onMount(OpenPlan plan, NameCall kind, Callable<T> work) {
        return plan.mount().call(kind, plan.location().target(), plan.call().cancellation(), work);
    }
}
