package io.hintio.internal.partner;

import io.hintio.core.DeviceReport;
import io.hintio.core.Errno;
import io.hintio.core.ErrorClass;
import io.hintio.core.HintIOException;
import io.hintio.core.Hints;
import io.hintio.core.Settings;
import io.hintio.group.Group;
import io.hintio.internal.mount.Caller;
import io.hintio.internal.mount.FileName;
import io.hintio.internal.mount.HintSource;
import io.hintio.internal.mount.Locator;
import io.hintio.internal.mount.MountQueue;
import io.hintio.internal.mount.Mounts;
import io.hintio.internal.mount.NameCall;
import io.hintio.internal.names.NameOperations;
import io.hintio.internal.names.Trees;
import io.hintio.internal.names.Walk;
import io.hintio.internal.open.OpenCall;
import io.hintio.internal.open.Opener;
import io.hintio.internal.open.Session;
import io.hintio.internal.open.Sessions;
import io.hintio.internal.reactive.Loop;
import io.hintio.internal.runtime.Failures;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import reactor.core.publisher.Mono;

/**
 * The calls on the {@code local:} names of one {@code HintIO}. They call several mounts between their effects, so each
 * needs a caller that blocks, such as one from {@link #takeOver}.
 */
public final class LocalFiles {
    private final Opener opener;
    private final NameOperations names;
    private final Trees trees;
    private final Sessions sessions;
    private final HintSource hints;
    private final Targets targets;
    private final MountQueue queue;
    private final MountQueue requests;

    public LocalFiles(
            Opener opener,
            NameOperations names,
            Trees trees,
            Sessions sessions,
            Locator locator,
            HintSource hints,
            Mounts mounts,
            Settings settings) {
        this.opener = opener;
        this.names = names;
        this.trees = trees;
        this.sessions = sessions;
        this.hints = hints;
        this.targets = new Targets(
                locator.fileSystems(),
                new DeviceConfiguration(settings, locator, mounts),
                settings,
                new Storage(opener, names, sessions));
        this.queue = mounts.newQueue("of local: files");
        this.requests = mounts.newQueue("of other ranks' copies");
    }

    /** Moves a reactive caller's method to this package's queue, and gives the caller for the rest of it. */
    public Caller takeOver(Caller caller) {
        return caller.settleOn(queue, NameCall.LOOKUP, Path.of(""));
    }

    public Session open(OpenCall call, Caller caller) {
        return new LocalOpen(call, targets, hints, opener, caller).alone(queue);
    }

    /** Opens each rank's own file. Collective. It does not block, and the subscriber must not cancel. */
    public Mono<Session> openTogether(OpenCall call, Group group, Loop loop) {
        LocalOpen open = new LocalOpen(call, targets, hints, opener, Caller.blocking());
        return new JointOpen(open, queue, requests).run(group, loop);
    }

    public Hints explain(OpenCall call, Caller caller) {
        Target target = targets.file(call.name(), null, true, caller);
        target.primary().reserved().requireDevice();
        return opener.explain(call.about(target.resolved(call.name())), caller);
    }

    /** The name as a path under this process's device. */
    public FileName resolve(FileName name, boolean followLastLink, Caller caller) {
        return targets.any(name, null, followLastLink, caller).resolved(name);
    }

    /** The directory in which hintio keeps its own files on this process's device. */
    public Path reservedDirectory(Caller caller) {
        return targets.device(null, caller).device().directory().resolve(ReservedDirectory.NAME);
    }

    public DeviceReport survey(Caller caller) {
        return targets.configuration().survey(targets.storage(), caller);
    }

    public void delete(FileName name, Caller caller) {
        delete(targets.file(name, null, false, caller), name);
    }

    private void delete(Target target, FileName name) {
        // The caller's cancel does not reach this call. A delete that ran on unseen would leave copies that bring the
        // file back.
        target.retirement().around(() -> names.delete(target.resolved(name), Caller.blocking()));
    }

    public void deleteDirectory(FileName name, Caller caller) {
        names.deleteDirectory(targets.removable(name, caller).resolved(name), caller);
    }

    /**
     * Deletes a tree. It first deletes the files that have copies, one by one, so that after a failure or a cancel the
     * remaining files still have theirs. It finds those files through their seals and copies. A walk would miss a file
     * that is lost but could still be restored.
     */
    public void deleteTree(FileName name, Caller caller) {
        Target top = targets.removable(name, caller);
        List<Target> files = protectedFilesBelow(top);
        for (Target file : files) {
            deleteFromTree(file, name, caller);
        }
        try {
            Walk<Void> rest = trees.delete(top.resolved(name), caller);
            if (rest != null) {
                trees.run(rest, nothing -> {}, caller);
            }
        } catch (HintIOException failure) {
            if (files.isEmpty() || !Failures.is(failure, Errno.ENOENT)) {
                throw failure;
            }
        }
    }

    private void deleteFromTree(Target file, FileName tree, Caller caller) {
        if (caller.isCancelled()) {
            throw Caller.cancelledFailure();
        }
        // This fails once the HintIO is closing, which then need not wait for the whole tree.
        sessions.enter();
        try {
            delete(file, tree);
        } catch (HintIOException failure) {
            // The file is gone, its name is now a directory, or one of its directories is now a file. The delete of the
            // rest of the tree removes whatever is there.
            if (!Failures.is(failure, Errno.ENOENT, Errno.EISDIR, Errno.ENOTDIR)) {
                throw failure;
            }
        } finally {
            sessions.leave();
        }
    }

    private static List<Target> protectedFilesBelow(Target top) {
        List<Target> files = new ArrayList<>();
        for (String name : top.device().protectedNames()) {
            if ((name + "/").startsWith(top.primary().name() + "/")) {
                Target file = new Target(top.device(), top.device().primary(name));
                if (isBehindLink(file.primary())) {
                    // One of the file's directories has become a link. The file behind that link is not part of the
                    // tree, so only the copies are removed.
                    file.retirement().around(() -> {});
                } else {
                    files.add(file);
                }
            }
        }
        return files;
    }

    private static boolean isBehindLink(Primary primary) {
        try {
            return !LocalName.resolve(primary.storage(), primary.reserved().device(), primary.name(), false)
                    .equals(primary.name());
        } catch (RuntimeException failure) {
            if (Failures.of(failure).errorClass() == ErrorClass.BAD_FILE) {
                return true;
            }
            throw failure;
        }
    }
}
