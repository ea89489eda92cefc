package io.hintio.internal.partner;

import io.hintio.core.Info;
import io.hintio.core.Mode;
import io.hintio.core.internal.hints.HintTable;
import io.hintio.group.internal.Channel;
import io.hintio.internal.mount.Caller;
import io.hintio.internal.mount.HintSource;
import io.hintio.internal.mount.MountQueue;
import io.hintio.internal.open.OpenCall;
import io.hintio.internal.open.Opener;
import io.hintio.internal.open.Session;
import io.hintio.internal.open.SoloSession;
import io.hintio.internal.runtime.Failures;
import org.jspecify.annotations.Nullable;

/** The blocking steps of one open of a {@code local:} file. The ranks of a group consult each other between them. */
record LocalOpen(OpenCall call, Targets targets, HintSource hints, Opener opener, Caller caller) {
    /** The whole way for a single caller. */
    Session alone(MountQueue queue) {
        Target target = find(null);
        Protection protection = protect(target, wantsCopies(target), null);
        try {
            protection.recover();
            return new LoneSession(reach(target, protection), protection, queue);
        } catch (RuntimeException | Error failure) {
            protection.release();
            throw failure;
        }
    }

    Target find(@Nullable Channel group) {
        call.checkModes();
        return targets.file(call.name(), group, !call.has(Mode.NO_FOLLOW), caller);
    }

    boolean wantsCopies(Target target) {
        return hints.get(caller)
                .merge(target.primary().path().toString(), call.info(), call.groupInfo(), Info.empty())
                .get(HintTable.HINTIO_PARTNER_COPY);
    }

    /** It does not block. */
    Protection protect(Target target, boolean hinted, @Nullable Channel group) {
        return new Protection(target.primary(), target.device().partners(group), call.modes(), hinted);
    }

    SoloSession reach(Target target, Protection protection) {
        OpenCall resolved = call.about(target.resolved(call.name()));
        if (!call.has(Mode.READ)) {
            // Hints that no driver accepts must fail a writer's open before it marks anything.
            opener.choose(opener.plan(resolved, caller));
        }
        SavedAccess ofLost = protection.admit().orElse(null);
        if (ofLost == null || opener.plan(resolved, caller).namesPermissions()) {
            return opener.open(resolved, caller);
        }
        SoloSession session = opener.open(resolved.privately(), caller);
        try {
            ofLost.passOn(target.primary(), session.content());
            return session;
        } catch (RuntimeException failure) {
            throw Failures.after(session::undoOpen, failure);
        }
    }
}
