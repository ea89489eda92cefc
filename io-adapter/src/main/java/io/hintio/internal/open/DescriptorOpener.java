package io.hintio.internal.open;

import static java.util.Objects.requireNonNull;

import io.hintio.core.Errno;
import io.hintio.core.ErrorClass;
import io.hintio.core.FileInfo;
import io.hintio.core.HintIOException;
import io.hintio.core.internal.hints.HintKey;
import io.hintio.core.internal.hints.HintTable;
import io.hintio.internal.file.BorrowedLocks;
import io.hintio.internal.file.Closing;
import io.hintio.internal.file.Descriptors;
import io.hintio.internal.file.FileSpec;
import io.hintio.internal.file.Locking;
import io.hintio.internal.file.OpenFile;
import io.hintio.internal.file.WriteSieving;
import io.hintio.internal.mount.Cancellation;
import io.hintio.internal.mount.Drivers;
import io.hintio.internal.mount.HiddenCaches;
import io.hintio.internal.mount.Locator;
import io.hintio.internal.mount.Mount;
import io.hintio.internal.mount.NameCall;
import io.hintio.internal.mount.Property;
import io.hintio.internal.mount.StaleNames;
import io.hintio.internal.runtime.Chain;
import io.hintio.internal.runtime.Cleanup;
import io.hintio.internal.runtime.Failures;
import io.hintio.internal.runtime.Resources;
import io.hintio.spi.Backend;
import io.hintio.spi.Capability;
import io.hintio.spi.DriverFile;
import io.hintio.spi.Namespace;
import io.hintio.spi.OpenRequest;
import io.hintio.spi.OpenRequest.Flag;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;

/**
 * Has the chosen driver open one file. A file may need several descriptors, for direct I/O or for locks, and this class
 * checks that they all lead to the same file. If the storage refuses a hint, the open goes on without it and the hint
 * is reported as refused.
 */
final class DescriptorOpener {
    private final OpenPlan plan;
    private final Drivers drivers;
    private final Locator locator;
    private final Resources resources;
    private final Drivers.Choice choice;
    private final FileSpec spec;
    private final boolean readsOnlyToSieve;
    private final OpenRequest request;
    private final Map<String, String> refused;

    /** Chooses a driver and holds its offer. The caller must call {@link #open}, which takes or releases it. */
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
        this.choice = drivers.choose(request, plan.location().fileSystem(), plan.hints());
        this.spec = new FileSpec(
                call.name().text(),
                call.modes(),
                ranks,
                plan.location(),
                choice.driver(),
                choice.transfers(),
                Locking.of(choice.driver(), plan.localLocks()),
                call.loop());
        this.refused = new HashMap<>(choice.refused());
        if (request.has(Flag.WRITE)) {
            refused.putAll(plan.refusedByMount());
        }
        if (sieves && !spec.isSoleHandle()) {
            refused.putAll(WriteSieving.refusal(plan.hints(), spec.locking()));
        }
    }

    Mono<OpenFile> open() {
        OpenPlan.Following follows = plan.follows();
        if (follows != null && follows.deferred()) {
            choice.offer().release();
            return Mono.just(OpenFile.deferred(spec, resources, plan.hints(), descriptors(null)));
        }
        return descriptors(choice.offer()).next(this::file);
    }

    /**
     * Makes the open file from its descriptors. A directory that the locator has cached may since have become a link to
     * other storage. If the file's device shows that, the name is located again, so that the rules of the right storage
     * apply.
     */
    private Mono<OpenFile> file(Descriptors descriptors) {
        FileInfo.Identity identity = descriptors.buffered().identity().orElse(null);
        if (identity == null
                || descriptors.buffered().kind() != DriverFile.Kind.REGULAR
                || !locator.isElsewhere(plan.location(), identity)) {
            return Mono.just(OpenFile.of(spec, resources, plan.hints(), descriptors));
        }
        locator.forgetAll();
        return locator.examine(plan.call().name(), new Cancellation())
                .map(found -> spec.at(
                        found, Locking.of(spec.driver(), found.mount().trust().localLocks())))
                .onErrorReturn(spec)
                .map(corrected -> OpenFile.of(corrected, resources, plan.hints(), descriptors));
    }

    private Chain<Descriptors> descriptors(Backend.@Nullable Offer offer) {
        Chain<Descriptors> opened = openMeantFile(request, offer)
                .next(file -> Mono.just(new Descriptors(request.path(), file, null, request.has(Flag.READ), refused)));
        if (readsOnlyToSieve) {
            opened = opened.recover(
                    failure -> Failures.is(failure, Errno.EACCES) ? openWriteOnly() : Mono.error(failure));
        }
        if (!directHints().isEmpty()) {
            opened = opened.next(this::addDirect);
        }
        return mayBorrowLocks() ? opened.next(this::addBorrowedLocks) : opened;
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

    private Mono<Descriptors> addBorrowedLocks(Descriptors own) {
        if (own.buffered().kind() != DriverFile.Kind.REGULAR) {
            return Mono.just(own);
        }
        LockOpener opener = new LockOpener(
                drivers, plan.mount(), plan.request(), own.buffered().identity(), this::close);
        BorrowedLocks locks = new BorrowedLocks(opener::open);
        return WriteSieving.isWanted(plan.hints(), spec.modes())
                ? locks.openEarly(plan.call().cancellation()).thenReturn(own.with(locks))
                : Mono.just(own.with(locks));
    }

    private Mono<Descriptors> openWriteOnly() {
        refused.put(HintTable.ROMIO_DS_WRITE.name(), "sieving reads the file, which this user may only write");
        return openMeantFile(plan.request(), null)
                .map(file -> new Descriptors(request.path(), file, null, false, refused));
    }

    /**
     * Opens the file, allowing for a client whose cache of names is out of date. If the open fails in a way that such a
     * cache could explain, the name is refreshed and the open is tried once more.
     */
    private Chain<DriverFile> openMeantFile(OpenRequest wanted, Backend.@Nullable Offer offer) {
        Mount mount = plan.mount();
        OpenPlan.Following follows = plan.follows();
        Mono<DriverFile> first;
        if (follows != null && follows.inode().isEmpty() && mount.trust().cachesMayBeStale()) {
            // This rank has no inode number to compare with the first rank's, so it would not notice a stale file. It
            // refreshes the name before it opens.
            first = after(offer, this::refreshAsFollower, wanted);
        } else if (mustConfirm(wanted)) {
            first = after(offer, () -> StaleNames.confirmFile(mount, namespace(), wanted.path()), wanted);
        } else {
            first = offer != null ? mount.open(wanted, offer, plan.call().cancellation()) : offerAgain(wanted);
        }
        if (follows == null) {
            return Chain.from(first)
                    .recover(failure -> StaleNames.mayBeToBlame(mount, failure)
                            ? after(
                                    null,
                                    () -> StaleNames.refreshAfter(
                                            failure, mount, namespace(), wanted.path(), Namespace.Doubt.SHOULD_EXIST),
                                    wanted)
                            : Mono.error(failure));
        }
        return Chain.from(first)
                .next(file -> requireFirstRanksFile(file, follows))
                .recover(failure -> Failures.is(failure, Errno.ENOENT, Errno.ESTALE)
                                && mount.trust().cachesMayBeStale()
                        ? after(null, this::refreshAsFollower, wanted)
                                .next(file -> requireFirstRanksFile(file, follows))
                        : Mono.error(failure));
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

    private Chain<DriverFile> after(Backend.@Nullable Offer unused, Runnable refresh, OpenRequest wanted) {
        if (unused != null) {
            unused.release();
        }
        return Chain.from(plan.mount()
                        .call(NameCall.REFRESH, wanted.path(), plan.call().cancellation(), () -> {
                            refresh.run();
                            return wanted;
                        }))
                .next(this::offerAgain);
    }

    private Mono<DriverFile> requireFirstRanksFile(DriverFile file, OpenPlan.Following follows) {
        if (follows.inode().isEmpty()
                || file.identity()
                        .map(own -> own.inode() == follows.inode().getAsLong())
                        .orElse(true)) {
            return Mono.just(file);
        }
        String reason = "the name leads to another file than the one that rank " + follows.firstRank()
                + " opened: it was replaced meanwhile, or the ranks' directories differ";
        return Cleanup.thenFail(close(file), new HintIOException(ErrorClass.NOT_SAME, reason, Errno.ESTALE, null));
    }

    private Mono<Descriptors> addDirect(Descriptors plain) {
        if (!spec.driver().capabilities().contains(Capability.DIRECT_IO)) {
            return refuseDirect(plain, "the " + spec.driver().name() + " driver has no direct I/O");
        }
        if (plain.buffered().kind() == DriverFile.Kind.PIPE) {
            return refuseDirect(plain, "a pipe has no page cache to bypass");
        }
        OpenRequest existing = OpenPlan.ofExisting(plain.readable() ? request : plan.request(), request.path());
        return offerAgain(OpenPlan.with(existing, Flag.DIRECT))
                .flatMap(direct -> direct.identity().equals(plain.buffered().identity())
                        ? Mono.just(new Descriptors(plain.path(), plain.buffered(), direct, plain.readable(), refused))
                        : close(direct).then(refuseDirect(plain, "the file was replaced while it was being opened")))
                .onErrorResume(failure -> plan.call().cancellation().isCancelled()
                        ? Mono.just(plain)
                        : refuseDirect(
                                plain,
                                "O_DIRECT was refused: " + Failures.of(failure).reason()));
    }

    private Mono<Descriptors> refuseDirect(Descriptors plain, String reason) {
        directHints().forEach(hint -> refused.put(hint.name(), reason));
        return Mono.just(plain);
    }

    private List<HintKey<Boolean>> directHints() {
        List<HintKey<Boolean>> wanted = new ArrayList<>(0);
        if (plan.hints().get(HintTable.DIRECT_READ) && plan.request().has(Flag.READ)) {
            wanted.add(HintTable.DIRECT_READ);
        }
        if (plan.hints().get(HintTable.DIRECT_WRITE)
                && plan.request().has(Flag.WRITE)
                && !refused.containsKey(HintTable.DIRECT_WRITE.name())) {
            wanted.add(HintTable.DIRECT_WRITE);
        }
        return wanted;
    }

    private Mono<DriverFile> offerAgain(OpenRequest again) {
        return Mono.fromCallable(() -> spec.driver().backend().offer(again))
                .flatMap(offer -> plan.mount().open(again, offer, plan.call().cancellation()));
    }

    private Mono<Void> close(DriverFile unwanted) {
        return Closing.close(
                OpenFile.of(
                        spec,
                        resources,
                        plan.hints(),
                        new Descriptors(request.path(), unwanted, null, false, Map.of())),
                false);
    }

    private Namespace namespace() {
        return spec.driver().namespace();
    }
}
