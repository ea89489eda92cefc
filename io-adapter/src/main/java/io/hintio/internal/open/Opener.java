package io.hintio.internal.open;

import io.hintio.core.Errno;
import io.hintio.core.FileInfo;
import io.hintio.core.HintIOException;
import io.hintio.core.Hints;
import io.hintio.core.Info;
import io.hintio.core.Mode;
import io.hintio.core.internal.hints.HintTable;
import io.hintio.core.internal.hints.SiteHints;
import io.hintio.internal.file.Advising;
import io.hintio.internal.file.Controls;
import io.hintio.internal.file.OpenFile;
import io.hintio.internal.file.Resources;
import io.hintio.internal.mount.Caller;
import io.hintio.internal.mount.Drivers;
import io.hintio.internal.mount.HintSource;
import io.hintio.internal.mount.Location;
import io.hintio.internal.mount.Locator;
import io.hintio.internal.mount.Mount;
import io.hintio.internal.mount.NameCall;
import io.hintio.internal.mount.StaleNames;
import io.hintio.internal.mount.Trait;
import io.hintio.internal.mount.Trust;
import io.hintio.internal.names.Place;
import io.hintio.internal.names.Replacement;
import io.hintio.internal.runtime.Failures;
import io.hintio.internal.runtime.Work;
import io.hintio.spi.FileSystemType;
import io.hintio.spi.Namespace;
import io.hintio.spi.OpenRequest;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * Opens files. {@link #open} is the whole way for a single caller. The ranks of a group consult each other between the
 * same steps.
 */
public final class Opener {
    private final Locator locator;
    private final Drivers drivers;
    private final HintSource hints;
    private final Resources resources;
    private final KeptFiles kept;

    public Opener(Locator locator, Drivers drivers, HintSource hints, Resources resources, KeptFiles kept) {
        this.locator = locator;
        this.drivers = drivers;
        this.hints = hints;
        this.resources = resources;
        this.kept = kept;
    }

    public SoloSession open(OpenCall call, Caller caller) {
        // A name that is a link may lead to another mount with other rules. Few names are, so the first try saves the
        // call that would check, and opens with NO_FOLLOW. After ELOOP the second finds the mount of the link's target.
        if (!caller.hasMetLink()) {
            try {
                OpenPlan plan = plan(call, caller);
                return KeptFiles.serves(plan) ? openShared(plan, caller) : reach(plan, 1, caller);
            } catch (HintIOException failure) {
                if (!Failures.is(failure, Errno.ELOOP) || call.has(Mode.NO_FOLLOW)) {
                    throw failure;
                }
                caller.noteLink();
            }
        }
        return reach(planBehindLinks(call, caller), 1, caller);
    }

    /** Locates the name and merges its hints. That makes no call if its directory and the site's hints are known. */
    public OpenPlan plan(OpenCall call, Caller caller) {
        check(call);
        return merge(call, locator.locate(call.name(), caller), hints.get(caller));
    }

    private OpenPlan planBehindLinks(OpenCall call, Caller caller) {
        return merge(call, locator.examine(call.name(), caller), hints.get(caller));
    }

    private static OpenPlan merge(OpenCall call, Location location, SiteHints site) {
        return OpenPlan.of(call, location, site, location.mount().trust().localLocks());
    }

    public static void check(OpenCall call) {
        call.checkModes();
        call.name().requireFileName();
    }

    /** Opens a file that hintio reads or writes for itself. The site's hints do not apply, and a link is refused. */
    public SoloSession openOwn(OpenCall call, Caller caller) {
        return reach(merge(call, locator.locate(call.name(), caller), SiteHints.NONE), 1, caller);
    }

    private SoloSession openShared(OpenPlan plan, Caller caller) {
        OpenFile known = kept.borrow(plan);
        if (known != null) {
            return new SoloSession(known, null);
        }
        OpenPlan behindLinks = planBehindLinks(plan.call(), caller);
        caller.moveTo(
                behindLinks.mount().queue(), NameCall.OPEN, plan.location().path());
        // Others may be waiting for this open, so its caller's cancel does not end it.
        return new SoloSession(
                kept.share(plan, () -> reach(behindLinks, 1, Caller.blocking()).file()), null);
    }

    private SoloSession reach(OpenPlan planned, int ranks, Caller caller) {
        return reach(planned, ranks, 1, caller);
    }

    /** The steps that touch the file, all on the plan's mount. Each undoes its work if a later one fails. */
    public SoloSession reach(OpenPlan planned, int ranks, int hosts, Caller caller) {
        boolean first = planned.follows() == null;
        OpenPlan plan = planned;
        if (first && ranks > 1 && plan.mount().trust().cachesMayBeStale()) {
            refreshName(plan, caller);
        }
        if (first && plan.call().has(Mode.REPLACE)) {
            plan = planReplacement(plan, hosts, caller);
        }
        if (plan.request().has(OpenRequest.Flag.CREATE)) {
            plan = createWithLayout(plan, hosts, caller);
        }
        Replacement replacement = plan.replacement();
        SoloSession session;
        try {
            session = new SoloSession(descriptorOpener(plan, ranks).open(caller), replacement);
        } catch (HintIOException failure) {
            // If createWithLayout has already created the temporary file, a failed open must remove it.
            throw replacement == null || plan.request().has(OpenRequest.Flag.CREATE)
                    ? failure
                    : Failures.after(() -> SoloSession.discard(replacement), failure);
        }
        try {
            prepare(plan, session.file(), ranks, caller);
            return session;
        } catch (RuntimeException failure) {
            throw Failures.after(session::undoOpen, failure);
        }
    }

    /** Chooses the driver. It does not block. */
    public DescriptorOpener descriptorOpener(OpenPlan plan, int ranks) {
        return new DescriptorOpener(plan, ranks, drivers, locator, resources);
    }

    /**
     * Whether the driver's one open is all that {@link #open} would do for this plan, so that an event loop may attempt
     * it.
     */
    public boolean needsOnlyDescriptor(OpenPlan plan) {
        Trust trust = plan.mount().trust();
        return plan.call().has(Mode.READ)
                && !KeptFiles.serves(plan)
                && !trust.cachesMayBeStale()
                && !trust.has(Trait.CLOSES_LATE)
                && !plan.hints().get(HintTable.DIRECT_READ)
                && plan.hints().get(HintTable.ACCESS_STYLE).isEmpty()
                && plan.location().fileSystem().layouts().isEmpty()
                && !locator.refusesLinks(plan.location());
    }

    /**
     * Has a group's first rank refresh every component of the path with the server. All other ranks will open the file
     * that this rank gets, so a stale entry in its cache would lead the whole group to an old file.
     */
    private void refreshName(OpenPlan plan, Caller caller) {
        Namespace namespace = choose(plan).driver().namespace();
        onMount(plan, NameCall.REFRESH, caller, (Work.Task) () -> StaleNames.refreshWholePath(
                plan.mount(), namespace, plan.location().target(), Namespace.Doubt.MAY_EXIST));
    }

    /** In mode {@code REPLACE}, looks at the existing file to plan the temporary file that will replace it. */
    private OpenPlan planReplacement(OpenPlan plan, int hosts, Caller caller) {
        Place place = new Place(plan.location(), choose(plan).driver());
        // A file with stripes is created by one call and opened by the next, which its mode must allow.
        int lent = Striping.wanted(plan.hints()).isEmpty() && !Striping.maySuitHosts(plan, hosts)
                ? 0
                : Replacement.PRIVATE & ~plan.request().permissions();
        return onMount(plan, NameCall.STAT, caller, () -> {
            Replacement replacement = Replacement.plan(place, plan.call().modes(), lent);
            return replacement == null ? plan : plan.replacing(replacement);
        });
    }

    /**
     * Creates the file with the stripe layout that the hints ask for or, without any, one that suits a group's hosts. A
     * layout can be set only at creation, so the file system creates the file before the driver opens it.
     */
    private OpenPlan createWithLayout(OpenPlan plan, int hosts, Caller caller) {
        FileSystemType.Layouts layouts = plan.location().fileSystem().layouts().orElse(null);
        Info striping = layouts == null ? Info.empty() : Striping.wanted(plan.hints());
        if (layouts == null || (striping.isEmpty() && !Striping.maySuitHosts(plan, hosts))) {
            return plan;
        }
        // The driver is chosen first, so that an open which no driver accepts leaves no file behind.
        Namespace namespace = choose(plan).driver().namespace();
        return plan.leaving(onMount(
                plan,
                NameCall.LAYOUT,
                caller,
                () -> StaleNames.call(
                        plan.mount(),
                        namespace,
                        plan.request().path(),
                        () -> striping.isEmpty()
                                ? Striping.createFor(hosts, layouts, namespace, plan.request())
                                : Striping.create(layouts, namespace, plan.request(), striping))));
    }

    /** Makes the open file ready for the caller. */
    private static void prepare(OpenPlan plan, OpenFile file, int ranks, Caller caller) {
        if (!file.hasDescriptors()) {
            return;
        }
        Mount mount = plan.mount();
        Path path = plan.request().path();
        Replacement replacement = plan.replacement();
        if (replacement != null && (replacement.previous() != null || replacement.lent() != 0)) {
            mount.finishChange(NameCall.SETATTR, path, replacement::admit);
        }
        FileSystemType.Layouts layouts = plan.location().fileSystem().layouts().orElse(null);
        if (layouts != null && plan.follows() == null) {
            Striping.learn(layouts, plan, file, caller.isBlocking() && ranks == 1);
        }
        if (mount.trust().has(Trait.CLOSES_LATE) && file.isRegular()) {
            Controls.demandPromptClose(file);
        }
        Controls.refreshAtOpen(
                file,
                plan.request().has(OpenRequest.Flag.EXCLUSIVE) || plan.request().has(OpenRequest.Flag.TRUNCATE));
        if (!plan.hints().get(HintTable.ACCESS_STYLE).isEmpty()) {
            Advising.give(file, false);
        }
    }

    /** The report that an open of this name would give. It opens and creates nothing. */
    public Hints explain(OpenCall call, Caller caller) {
        call.name().requireFileName();
        OpenPlan plan = planBehindLinks(call, caller);
        Drivers.Choice choice = choose(plan);
        return Report.ofName(
                plan, choice, layoutIfExisting(plan, choice.driver().namespace(), caller));
    }

    private static Info layoutIfExisting(OpenPlan plan, Namespace namespace, Caller caller) {
        Path path = plan.location().target();
        FileSystemType fileSystem = plan.location().fileSystem();
        FileSystemType.Layouts layouts = fileSystem.layouts().orElse(null);
        if (layouts == null && !fileSystem.driverSetsLayouts()) {
            return Info.empty();
        }
        try {
            return onMount(plan, NameCall.LAYOUT, caller, () -> {
                if (namespace.stat(path).kind() != FileInfo.Kind.FILE) {
                    return Info.empty();
                }
                return layouts == null ? namespace.layout(path) : Striping.read(layouts, path);
            });
        } catch (HintIOException failure) {
            if (Failures.is(failure, Errno.ENOENT, Errno.ENOTDIR, Errno.EACCES)) {
                return Info.empty();
            }
            throw failure;
        }
    }

    public Drivers.Choice choose(OpenPlan plan) {
        return drivers.choose(plan.request(), plan.location().fileSystem(), plan.hints());
    }

    private static <T extends @Nullable Object> T onMount(OpenPlan plan, NameCall kind, Caller caller, Work<T> work) {
        return caller.call(plan.mount(), kind, plan.location().target(), work);
    }
}
