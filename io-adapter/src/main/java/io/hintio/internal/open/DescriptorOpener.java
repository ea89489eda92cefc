package io.hintio.internal.open;

import static java.util.Objects.requireNonNull;

import io.hintio.core.Errno;
import io.hintio.core.ErrorClass;
import io.hintio.core.FileInfo;
import io.hintio.core.HintIOException;
import io.hintio.core.internal.hints.HintTable;
import io.hintio.core.internal.text.Logs;
import io.hintio.internal.file.BorrowedLocks;
import io.hintio.internal.file.Descriptors;
import io.hintio.internal.file.FileSpec;
import io.hintio.internal.file.Locking;
import io.hintio.internal.file.OpenFile;
import io.hintio.internal.file.Resources;
import io.hintio.internal.file.WriteSieving;
import io.hintio.internal.mount.Caller;
import io.hintio.internal.mount.Drivers;
import io.hintio.internal.mount.HiddenCaches;
import io.hintio.internal.mount.Location;
import io.hintio.internal.mount.Locator;
import io.hintio.internal.mount.Mount;
import io.hintio.internal.mount.NameCall;
import io.hintio.internal.mount.Property;
import io.hintio.internal.mount.StaleNames;
import io.hintio.internal.mount.StartedDriver;
import io.hintio.internal.runtime.Failures;
import io.hintio.internal.runtime.Work;
import io.hintio.spi.Backend;
import io.hintio.spi.Capability;
import io.hintio.spi.DriverFile;
import io.hintio.spi.Namespace;
import io.hintio.spi.OpenRequest;
import io.hintio.spi.OpenRequest.Flag;
import java.nio.file.Path;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Has the chosen driver open one file. A file may need several descriptors, for direct I/O or for locks, and this class
 * checks that they all lead to the same file. If the storage refuses a hint, the open goes on without it and the hint
 * is reported as refused.
 */
public final class DescriptorOpener {
    private final OpenPlan plan;
    private final Drivers drivers;
    private final Locator locator;
    private final Resources resources;
    private final FileSpec spec;
    private final boolean readsOnlyToSieve;
    private final OpenRequest request;
    private final Map<String, String> refused = new HashMap<>();

    /** Chooses a driver. */
    DescriptorOpener(OpenPlan plan, int ranks, Drivers drivers, Locator locator, Resources resources) {
        OpenCall call = plan.call();
        boolean sieves = WriteSieving.isWanted(plan.hints(), call.modes());
        this.plan = plan;
        this.drivers = drivers;
        this.locator = locator;
        this.resources = resources;
        this.readsOnlyToSieve = sieves && !plan.request().has(Flag.READ);
        OpenRequest planned = plan.replacement() != null && ranks == 1
                ? OpenPlan.with(plan.request(), Flag.UNSHARED)
                : plan.request();
        this.request = readsOnlyToSieve ? OpenPlan.with(planned, Flag.READ) : planned;
        Drivers.Choice choice = drivers.choose(request, plan.location().fileSystem(), plan.hints());
        this.spec = new FileSpec(
                call.name().text(),
                call.modes(),
                ranks,
                plan.location(),
                choice.driver(),
                choice.transfers(),
                Locking.of(choice.driver(), plan.localLocks()));
        refused.putAll(choice.refused());
        if (request.has(Flag.WRITE)) {
            refused.putAll(plan.refusedByMount());
        }
        if (sieves && !spec.isSoleHandle()) {
            refused.putAll(WriteSieving.refusal(plan.hints(), spec.locking()));
        }
    }

    public StartedDriver driver() {
        return spec.driver();
    }

    public Mount mount() {
        return plan.mount();
    }

    public OpenRequest request() {
        return request;
    }

    OpenFile open(Caller caller) {
        OpenPlan.Following follows = plan.follows();
        return follows != null && follows.deferred()
                ? OpenFile.deferred(spec, resources, plan.hints(), this::descriptors)
                : file(descriptors(caller));
    }

    /** As {@link #open}, for a file whose one descriptor an event loop has opened. It blocks only if {@link #isElsewhere}. */
    public SoloSession adopt(DriverFile opened) {
        return new SoloSession(file(new Descriptors(request.path(), opened, null, true, refused)), null);
    }

    /** Whether the file's device shows that a directory which the locator had cached now leads to other storage. */
    public boolean isElsewhere(DriverFile opened) {
        FileInfo.Identity identity = opened.identity().orElse(null);
        return identity != null
                && opened.kind() == DriverFile.Kind.REGULAR
                && locator.isElsewhere(plan.location(), identity);
    }

    private OpenFile file(Descriptors descriptors) {
        return OpenFile.of(
                isElsewhere(descriptors.buffered()) ? relocated() : spec, resources, plan.hints(), descriptors);
    }

    /** Locates the name again, so that the rules of the right storage apply. */
    private FileSpec relocated() {
        locator.directories().forgetAll();
        try {
            Location found = locator.examine(plan.call().name(), Caller.blocking());
            return spec.at(
                    found, Locking.of(spec.driver(), found.mount().trust().localLocks()));
        } catch (HintIOException failure) {
            return spec;
        }
    }

    private Descriptors descriptors(Caller caller) {
        Descriptors opened;
        try {
            opened = new Descriptors(
                    request.path(), openMeantFile(request, caller), null, request.has(Flag.READ), refused);
        } catch (HintIOException failure) {
            if (!readsOnlyToSieve || !Failures.is(failure, Errno.EACCES)) {
                throw failure;
            }
            refused.put(HintTable.ROMIO_DS_WRITE.name(), "sieving reads the file, which this user may only write");
            opened = new Descriptors(request.path(), openMeantFile(plan.request(), caller), null, false, refused);
        }
        if (readsDirectly() || writesDirectly()) {
            opened = addDirect(opened, caller);
        }
        return mayBorrowLocks() && opened.buffered().kind() == DriverFile.Kind.REGULAR
                ? addBorrowedLocks(opened)
                : opened;
    }

    /**
     * Whether the file needs a second descriptor from another driver, because its own driver has no locks and someone
     * else may write the file. The temporary file of a replacement that one rank writes alone has no other writer.
     */
    private boolean mayBorrowLocks() {
        return !spec.locking().offered()
                && request.has(Flag.WRITE)
                && spec.isMounted()
                && !spec.isSoleHandle()
                && !request.has(Flag.UNSHARED);
    }

    private Descriptors addBorrowedLocks(Descriptors own) {
        BorrowedLocks locks = new BorrowedLocks(() -> openToLock(own.buffered().identity()));
        if (WriteSieving.isWanted(plan.hints(), spec.modes())) {
            try {
                // Now, before anybody is likely to have renamed or deleted the file.
                locks.open();
            } catch (HintIOException failure) {
                Logs.of(DescriptorOpener.class).debug("The first write will try again, and report", failure);
            }
        }
        return own.with(locks);
    }

    private DriverFile openToLock(Optional<FileInfo.Identity> meant) {
        OpenRequest existing =
                OpenPlan.ofExisting(plan.request(), plan.request().path());
        DriverFile file = openWith(drivers.lenderOfLocks(existing), existing, Caller.blocking());
        if (meant.isEmpty() || file.identity().isEmpty() || meant.equals(file.identity())) {
            return file;
        }
        throw Failures.after(
                () -> close(file),
                new HintIOException(ErrorClass.IO, "its name now leads to another file", Errno.ESTALE, null));
    }

    /**
     * Opens the file, allowing for a client whose cache of names is out of date. If the open fails in a way that such a
     * cache could explain, the name is refreshed and the open is tried once more.
     */
    private DriverFile openMeantFile(OpenRequest wanted, Caller caller) {
        Mount mount = plan.mount();
        OpenPlan.Following follows = plan.follows();
        try {
            if (follows != null && follows.inode().isEmpty() && mount.trust().cachesMayBeStale()) {
                // This rank has no inode number to compare with the first rank's, so it would not notice a stale file.
                refresh(caller, this::refreshAsFollower);
            } else if (mustConfirm(wanted)) {
                refresh(caller, () -> StaleNames.confirmFile(mount, namespace(), wanted.path()));
            }
            return requireFirstRanksFile(openAsAsked(wanted, caller));
        } catch (HintIOException failure) {
            if (follows == null && StaleNames.mayBeToBlame(mount, failure)) {
                refresh(
                        caller,
                        () -> StaleNames.refreshAfter(
                                failure, mount, namespace(), wanted.path(), Namespace.Doubt.SHOULD_EXIST));
            } else if (follows != null
                    && Failures.is(failure, Errno.ENOENT, Errno.ESTALE)
                    && mount.trust().cachesMayBeStale()) {
                refresh(caller, this::refreshAsFollower);
            } else {
                throw failure;
            }
            return requireFirstRanksFile(openAsAsked(wanted, caller));
        }
    }

    /**
     * An NFS 3 client that remembers a name as missing takes the file for its own creation, and so does not truncate one
     * that another host has made. At a second open it knows better.
     */
    private DriverFile openAsAsked(OpenRequest wanted, Caller caller) {
        DriverFile file = openWith(spec.driver().backend(), wanted, caller);
        if (!wanted.has(Flag.TRUNCATE)
                || plan.mount().trust().has(Property.FRESH_NAMES)
                || file.kind() != DriverFile.Kind.REGULAR
                || file.sizeAtOpen() == 0) {
            return file;
        }
        close(file);
        return openWith(spec.driver().backend(), wanted, caller);
    }

    /** For an exclusive create the kernel itself looks the name up again. Nobody has cached a temporary file's name. */
    private boolean mustConfirm(OpenRequest wanted) {
        return !plan.mount().trust().has(Property.FRESH_NAMES)
                && (!wanted.has(Flag.EXCLUSIVE) || (plan.replacement() == null && HiddenCaches.existOn(plan.mount())));
    }

    private void refreshAsFollower() {
        StaleNames.refreshWholePath(plan.mount(), namespace(), request.path(), Namespace.Doubt.EXISTS);
        requireNonNull(plan.follows())
                .inode()
                .ifPresent(inode -> HiddenCaches.awaitInode(plan.mount(), namespace(), request.path(), inode));
    }

    private void refresh(Caller caller, Work.Task refresh) {
        caller.call(plan.mount(), NameCall.REFRESH, request.path(), refresh);
    }

    private DriverFile requireFirstRanksFile(DriverFile file) {
        OpenPlan.Following follows = plan.follows();
        if (follows == null
                || follows.inode().isEmpty()
                || file.identity()
                        .map(own -> own.inode() == follows.inode().getAsLong())
                        .orElse(true)) {
            return file;
        }
        String reason = "the name leads to another file than the one that rank " + follows.firstRank()
                + " opened: it was replaced meanwhile, or the ranks' directories differ";
        throw Failures.after(() -> close(file), new HintIOException(ErrorClass.NOT_SAME, reason, Errno.ESTALE, null));
    }

    private Descriptors addDirect(Descriptors plain, Caller caller) {
        if (!spec.driver().capabilities().contains(Capability.DIRECT_IO)) {
            return refuseDirect(plain, "the " + spec.driver().name() + " driver has no direct I/O");
        }
        if (plain.buffered().kind() == DriverFile.Kind.PIPE) {
            return refuseDirect(plain, "a pipe has no page cache to bypass");
        }
        OpenRequest existing = OpenPlan.ofExisting(plain.readable() ? request : plan.request(), request.path());
        try {
            DriverFile direct = openWith(spec.driver().backend(), OpenPlan.with(existing, Flag.DIRECT), caller);
            if (direct.identity().equals(plain.buffered().identity())) {
                return new Descriptors(plain.path(), plain.buffered(), direct, plain.readable(), refused);
            }
            close(direct);
            return refuseDirect(plain, "the file was replaced while it was being opened");
        } catch (HintIOException failure) {
            return caller.isCancelled() ? plain : refuseDirect(plain, "O_DIRECT was refused: " + failure.reason());
        }
    }

    private Descriptors refuseDirect(Descriptors plain, String reason) {
        if (readsDirectly()) {
            refused.put(HintTable.DIRECT_READ.name(), reason);
        }
        if (writesDirectly()) {
            refused.put(HintTable.DIRECT_WRITE.name(), reason);
        }
        return plain;
    }

    private boolean readsDirectly() {
        return plan.hints().get(HintTable.DIRECT_READ) && plan.request().has(Flag.READ);
    }

    private boolean writesDirectly() {
        return plan.hints().get(HintTable.DIRECT_WRITE)
                && plan.request().has(Flag.WRITE)
                && !refused.containsKey(HintTable.DIRECT_WRITE.name());
    }

    @SuppressWarnings("ReferenceEquality") // the very path, if no links are refused there
    private DriverFile openWith(Backend backend, OpenRequest wanted, Caller caller) {
        Path path = wanted.path();
        return caller.call(
                plan.mount(),
                NameCall.OPEN,
                path,
                () -> namespace()
                        .reach(path, reached -> backend.open(reached == path ? wanted : through(reached, wanted))));
    }

    private static OpenRequest through(Path reached, OpenRequest wanted) {
        Set<Flag> flags = EnumSet.of(Flag.NO_FOLLOW);
        flags.addAll(wanted.flags());
        flags.remove(Flag.LINK_FREE);
        return new OpenRequest(reached, flags, wanted.permissions(), wanted.volume(), wanted.hints());
    }

    private void close(DriverFile unwanted) {
        OpenFile.of(spec, resources, plan.hints(), new Descriptors(request.path(), unwanted, null, false, Map.of()))
                .beginClosing()
                .close(false);
    }

    private Namespace namespace() {
        return spec.driver().namespace();
    }
}
