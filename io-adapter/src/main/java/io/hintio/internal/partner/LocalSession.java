package io.hintio.internal.partner;

import io.hintio.core.Errno;
import io.hintio.core.FileAttributes;
import io.hintio.core.HintIOException;
import io.hintio.core.Hints;
import io.hintio.core.Mode;
import io.hintio.internal.collective.ReactiveSession;
import io.hintio.internal.file.OpenFile;
import io.hintio.internal.mount.Caller;
import io.hintio.internal.mount.MountQueue;
import io.hintio.internal.open.SoloSession;
import io.hintio.internal.runtime.Failures;
import io.hintio.internal.runtime.Work;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One rank's own {@code local:} file, with the steps of its sync and its close. {@link LoneSession} takes them one
 * after another, and {@link JointSession} in step with the other ranks of a group.
 */
abstract class LocalSession implements ReactiveSession {
    private final SoloSession own;
    private final Protection protection;
    private final MountQueue queue;
    private final AtomicReference<State> state = new AtomicReference<>(State.OPEN);

    /** Whether the name has passed to another file, whose seal and copies are not this writer's to change. */
    private volatile boolean nameIsLost;

    private enum State {
        OPEN,
        /** The content is closed, and a replacement has yet to be renamed or discarded. */
        UNCOMMITTED,
        ENDED
    }

    /**
     * Steps that block, and what cleans up after a failure. In a group no rank takes a step before all have taken the
     * previous one. Ranks may have opened their files in different modes, so each mode has the same number of steps.
     */
    record Steps(List<Runnable> forward, List<Runnable> cleanUp) {
        void takeAlone() {
            try {
                forward.forEach(Runnable::run);
            } catch (RuntimeException | Error failure) {
                cleanUpAfter(failure);
                throw failure;
            }
        }

        void cleanUpAfter(Throwable failure) {
            cleanUp.forEach(step -> Failures.after(step::run, failure));
        }
    }

    LocalSession(SoloSession own, Protection protection, MountQueue queue) {
        this.own = own;
        this.protection = protection;
        this.queue = queue;
    }

    @Override
    public final OpenFile file() {
        return own.file();
    }

    @Override
    public final Hints hints() {
        return own.hints();
    }

    @Override
    public final List<String> setAccess(FileAttributes like, Caller caller) {
        return own.setAccess(like, caller);
    }

    /** What follows the sync of the file itself. */
    final Steps afterSync() {
        Backup backup = protection.newBackup();
        // Ranks of one device may share a file, so all must have synced before one copies it.
        Runnable copy = () -> {
            // In mode REPLACE the old file stays in place until the close, so it must keep its copy.
            if (protection.makesCopies() && !protection.has(Mode.REPLACE)) {
                stage(backup, CopyState.OPEN);
                backup.publish();
            }
        };
        Runnable supersede = () -> {
            checkName();
            supersedeAgain();
        };
        return new Steps(List.of(supersede, copy), List.of(backup::discard));
    }

    final Steps closing(boolean commit) {
        if (!commit || protection.has(Mode.DELETE_ON_CLOSE)) {
            return new Steps(
                    List.of(() -> drop(commit), () -> {}, protection::release),
                    List.of(this::giveUp, protection::release));
        }
        Backup backup = protection.newBackup();
        // No rank replaces its file until all are ready to. If one fails before that, every rank keeps its old file, so
        // the last checkpoint stays complete.
        return new Steps(
                List.of(this::closeContent, () -> prepare(backup), () -> commit(backup)),
                List.of(this::giveUp, protection::afterFailedClose, backup::discard));
    }

    private void checkName() {
        nameIsLost = protection.writesInPlace() && own.nameLeadsElsewhere();
    }

    private void supersedeAgain() {
        if (!nameIsLost) {
            protection.supersedeAgain();
        }
    }

    private void stage(Backup backup, CopyState copyState) {
        if (nameIsLost) {
            throw new HintIOException(Errno.ESTALE)
                    .withReason("no partner copy can be made: another file has the name now, and lacks these writes");
        }
        backup.stage(own.content(), copyState);
    }

    private void closeContent() {
        checkName();
        state.set(State.ENDED);
        own.closeContent();
        state.set(State.UNCOMMITTED);
    }

    private void prepare(Backup backup) {
        if (protection.makesCopies()) {
            stage(backup, CopyState.CURRENT);
        }
        protection.beforeRename();
    }

    private void commit(Backup backup) {
        state.set(State.ENDED);
        own.commit();
        protection.afterClose();
        supersedeAgain();
        protection.release();
        backup.publish();
    }

    /** Closes without making a copy. */
    private void drop(boolean commit) {
        Runnable close = () -> {
            state.set(State.ENDED);
            own.close(commit);
        };
        if (protection.has(Mode.DELETE_ON_CLOSE)) {
            protection.retirement().around(close);
        } else {
            checkName();
            close.run();
            supersedeAgain();
        }
    }

    private void giveUp() {
        State before = state.getAndSet(State.ENDED);
        if (before == State.OPEN) {
            own.close(false);
        } else if (before == State.UNCOMMITTED) {
            own.discard();
        }
    }

    /** Frees what a failed close has left, even if it took no step. Blocks. */
    final void free() {
        try {
            giveUp();
        } finally {
            protection.release();
        }
    }

    /** Runs a step on a thread of the queue. {@code then} gets its failure, or null. */
    final void onThread(String operation, Runnable step, Consumer<@Nullable Throwable> then) {
        queue.execute(operation, file().spec().name(), (Work.Task) step::run, (none, failure) -> then.accept(failure));
    }

    /** As {@link #onThread}, for a step of the close. It first waits for the file's operations, without a thread. */
    final void afterSettling(Runnable step, Consumer<@Nullable Throwable> then) {
        file().beginClosing().whenSettled(() -> onThread("close", step, then), then);
    }

    final HintIOException named(String operation, Throwable failure) {
        return Failures.during(operation, file().spec().name(), failure);
    }
}
