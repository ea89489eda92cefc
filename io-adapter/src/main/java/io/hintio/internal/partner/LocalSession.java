package io.hintio.internal.partner;

import io.hintio.core.FileAttributes;
import io.hintio.core.Hints;
import io.hintio.core.Mode;
import io.hintio.group.internal.Channel;
import io.hintio.group.internal.CollectiveCall;
import io.hintio.internal.file.OpenFile;
import io.hintio.internal.mount.Location;
import io.hintio.internal.open.Session;
import io.hintio.internal.runtime.Cleanup;
import io.hintio.internal.runtime.Failures;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import java.util.function.Supplier;
import reactor.core.publisher.Mono;

/**
 * One rank's own {@code local:} file. Its sync and close are collective, because other ranks may hold its copies. Ranks
 * may have opened their files in different modes, so every branch must take the same number of collective steps.
 */
final class LocalSession implements Session {
    private final Session inner;
    private final Protection protection;
    private final Channel channel;
    private final AtomicBoolean closeBegun = new AtomicBoolean();

    LocalSession(Session inner, Protection protection, Channel channel) {
        this.inner = inner;
        this.protection = protection;
        this.channel = channel;
    }

    @Override
    public OpenFile file() {
        return inner.file();
    }

    @Override
    public Location location() {
        return inner.location();
    }

    @Override
    public Hints hints() {
        return inner.hints();
    }

    @Override
    public Mono<Void> sync() {
        return named("sync", channel.collective("sync", call -> named("sync", sync(call))));
    }

    @Override
    public Mono<List<String>> setAccess(FileAttributes like) {
        return inner.setAccess(like);
    }

    @Override
    public Mono<Void> close(boolean commit) {
        // If the group is broken, the collective call never runs, but the descriptor must still be closed.
        Mono<Void> free = Cleanup.always(once(() -> inner.close(false)), protection.release());
        if (!commit && channel.size() > 1) {
            channel.abandon();
            return Cleanup.always(drop(false), free);
        }
        // The channel is closed only afterwards, because the close still sends requests to the partners.
        Mono<Void> together = channel.collective("close", call -> named("close", close(call, commit)))
                .doOnSuccess(closed -> channel.close())
                .doOnError(failure -> channel.abandon());
        return Cleanup.always(together, free);
    }

    private Mono<Void> sync(CollectiveCall call) {
        // In mode REPLACE a sync makes no copy. The old file stays in place until the close, so it must keep its copy.
        boolean copies = protection.makesCopies() && !protection.has(Mode.REPLACE);
        Backup backup = protection.newBackup();
        return backup.discardedIfFailing(inner.sync()
                .then(protection.supersedeAgain())
                // Ranks of one device may share a file, so all must have synced before one copies it.
                .then(call.barrier())
                .then(copies ? backup.stage(location().path(), CopyState.OPEN) : Mono.empty())
                .then(backup.publish()));
    }

    private Mono<Void> close(CollectiveCall call, boolean commit) {
        if (!commit || protection.has(Mode.DELETE_ON_CLOSE)) {
            return drop(commit).then(call.barrier()).then(call.barrier());
        }
        Backup backup = protection.newBackup();
        // No rank replaces its file until all are ready to. If one fails before that, every rank keeps its old file, so
        // the last checkpoint stays complete.
        Function<Path, Mono<Void>> stage = content -> call.barrier()
                .then(protection.makesCopies() ? backup.stage(content, CopyState.CURRENT) : Mono.empty())
                .then(protection.beforeRename())
                .then(call.barrier());
        return backup.discardedIfFailing(
                Cleanup.onError(once(() -> inner.closeAndCommitAfter(stage)), protection.afterFailedClose())
                        .then(protection.afterClose())
                        .then(protection.release())
                        .then(backup.publish()));
    }

    /** Closes without making a copy. */
    private Mono<Void> drop(boolean commit) {
        Mono<Void> closed = once(() -> inner.close(commit));
        return protection.has(Mode.DELETE_ON_CLOSE)
                ? protection.retirement().around(closed)
                : closed.then(protection.supersedeAgain());
    }

    private Mono<Void> once(Supplier<Mono<Void>> closing) {
        return Mono.defer(() -> closeBegun.getAndSet(true) ? Mono.empty() : closing.get());
    }

    /** Adds this rank's file name to a failure. Each rank has a different file, so the others could not tell which. */
    private Mono<Void> named(String operation, Mono<Void> work) {
        return work.onErrorMap(
                failure -> Failures.during(operation, file().spec().name(), failure));
    }
}
