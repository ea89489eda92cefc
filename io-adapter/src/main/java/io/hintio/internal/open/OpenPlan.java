package io.hintio.internal.open;

import io.hintio.core.Hint;
import io.hintio.core.Mode;
import io.hintio.core.internal.hints.HintTable;
import io.hintio.core.internal.hints.MergedHints;
import io.hintio.core.internal.hints.SiteHints;
import io.hintio.internal.mount.HintSource;
import io.hintio.internal.mount.Location;
import io.hintio.internal.mount.Mount;
import io.hintio.internal.mount.Trait;
import io.hintio.internal.names.Replacement;
import io.hintio.spi.OpenRequest;
import java.nio.file.Path;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * All that is decided about one open so far. Each step of the {@link Opener} takes a plan and gives a new one.
 *
 * @param localLocks why the locks of this or another rank's mount work only within one host; empty if all work across
 *     hosts
 * @param request what is left for the driver to do
 * @param replacement in mode {@code REPLACE}, the temporary file that this rank will rename at the close
 * @param follows what the first rank has opened, if this is another rank of a group
 */
public record OpenPlan(
        OpenCall call,
        Location location,
        MergedHints hints,
        String localLocks,
        OpenRequest request,
        @Nullable Replacement replacement,
        @Nullable Following follows) {
    private static final List<OpenRequest.Flag> CREATING =
            List.of(OpenRequest.Flag.CREATE, OpenRequest.Flag.EXCLUSIVE, OpenRequest.Flag.TRUNCATE);

    /**
     * What the first rank has opened.
     *
     * @param inode the number that this rank's file must have, if its host numbers files as the first rank's does
     * @param deferred whether this rank opens the file only when an operation needs it
     */
    public record Following(int firstRank, OptionalLong inode, boolean deferred) {}

    /** Merges the hints, and turns the modes into a request for the file as it is named. */
    public static OpenPlan of(OpenCall call, Location location, SiteHints site, String localLocks) {
        MergedHints hints = HintSource.merge(site, location, call.info(), call.groupInfo());
        Set<OpenRequest.Flag> flags = EnumSet.noneOf(OpenRequest.Flag.class);
        set(flags, OpenRequest.Flag.READ, !call.has(Mode.WRITE));
        set(flags, OpenRequest.Flag.WRITE, call.has(Mode.WRITE) || call.has(Mode.READ_WRITE));
        set(flags, OpenRequest.Flag.CREATE, call.has(Mode.CREATE));
        set(flags, OpenRequest.Flag.EXCLUSIVE, call.has(Mode.CREATE) && call.has(Mode.EXCLUSIVE));
        set(flags, OpenRequest.Flag.TRUNCATE, call.has(Mode.TRUNCATE));
        set(flags, OpenRequest.Flag.NO_FOLLOW, !location.examined() || call.has(Mode.NO_FOLLOW));
        set(flags, OpenRequest.Flag.LINK_FREE, location.isLinkFree());
        OpenRequest request =
                new OpenRequest(location.path(), flags, permissions(call, hints), location.volume(), hints.values());
        return new OpenPlan(call, location, hints, localLocks, request, null, null);
    }

    /** The hint cannot spell the setuid, setgid and sticky bits, so the caller's stay where the rest agrees. */
    private static int permissions(OpenCall call, MergedHints hints) {
        int hinted = hints.get(HintTable.FILE_PERM);
        int given = call.permissions().orElse(hinted);
        return hints.source(HintTable.FILE_PERM) == Hint.Source.DEFAULT || hinted == (given & 0777) ? given : hinted;
    }

    private static void set(Set<OpenRequest.Flag> flags, OpenRequest.Flag flag, boolean on) {
        if (on) {
            flags.add(flag);
        }
    }

    /** Whether the caller or a hint says what mode a new file gets. */
    public boolean namesPermissions() {
        return call.permissions().isPresent() || hints.source(HintTable.FILE_PERM) != Hint.Source.DEFAULT;
    }

    public Mount mount() {
        return location.mount();
    }

    /** The hints that this mount cannot honour safely, each with the reason. */
    Map<String, String> refusedByMount() {
        return hints.get(HintTable.DIRECT_WRITE) && mount().trust().has(Trait.FAILED_DIRECT_WRITES_TRUNCATE)
                ? Map.of(
                        HintTable.DIRECT_WRITE.name(),
                        "on FUSE a direct write that fails can cut other hosts' bytes off the file")
                : Map.of();
    }

    /** The plan for mode {@code REPLACE}, in which the driver creates the temporary file instead of the named one. */
    OpenPlan replacing(Replacement sibling) {
        OpenRequest created =
                with(ofExisting(request, sibling.temporary()), OpenRequest.Flag.CREATE, OpenRequest.Flag.EXCLUSIVE);
        OpenRequest next = new OpenRequest(
                created.path(),
                created.flags(),
                sibling.permissions(request.permissions()),
                request.volume(),
                request.hints());
        return new OpenPlan(call, location, hints, localLocks, next, sibling, null);
    }

    /** The plan for a rank that opens the file which the first rank has already opened or created at this path. */
    public OpenPlan following(Following first, Path path) {
        return new OpenPlan(call, location, hints, localLocks, ofExisting(request, path), null, first);
    }

    /** Part of the request has been carried out, and this is the rest. */
    OpenPlan leaving(OpenRequest rest) {
        return new OpenPlan(call, location, hints, localLocks, rest, replacement, follows);
    }

    /** The request with more flags. */
    static OpenRequest with(OpenRequest request, OpenRequest.Flag... more) {
        Set<OpenRequest.Flag> flags = EnumSet.copyOf(request.flags());
        flags.addAll(List.of(more));
        return new OpenRequest(request.path(), flags, request.permissions(), request.volume(), request.hints());
    }

    /** The request for a file that is there already and must stay as it is. */
    static OpenRequest ofExisting(OpenRequest request, Path path) {
        Set<OpenRequest.Flag> flags = EnumSet.copyOf(request.flags());
        flags.removeAll(CREATING);
        return new OpenRequest(path, flags, request.permissions(), request.volume(), request.hints());
    }
}
