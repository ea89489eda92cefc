package io.hintio.internal.open;

import io.hintio.core.FileAttributes;
import io.hintio.core.Hints;
import io.hintio.core.Mode;
import io.hintio.internal.file.Closing;
import io.hintio.internal.file.Controls;
import io.hintio.internal.file.OpenFile;
import io.hintio.internal.mount.Cancellation;
import io.hintio.internal.mount.Mount;
import io.hintio.internal.mount.NameCall;
import io.hintio.internal.names.Replacement;
import io.hintio.internal.runtime.Cleanup;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;

/**
 * A file that one rank opened as if it were alone. In a group, the first rank's session renames or deletes the file at
 * the close.
 */
final class SoloSession implements Session {
    private final OpenFile file;
    private final @Nullable Replacement replacement;

    SoloSession(OpenFile file, @Nullable Replacement replacement) {
        this.file = file;
        this.replacement = replacement;
    }

    @Override
    public OpenFile file() {
        return file;
    }

    @Override
    public Hints hints() {
        return Report.ofFile(file, file.layout(), List.of());
    }

    @Nullable
    Replacement replacement() {
        return replacement;
    }

    @Override
    public Mono<Void> sync() {
        return Controls.sync(file);
    }

    @Override
    public Mono<List<String>> setAccess(FileAttributes like) {
        if (!file.spec().has(Mode.FRESH)) {
            return Session.super.setAccess(like);
        }
        // A pipe or a device is written in place, and stays as it is.
        return replacement == null
                ? Mono.just(List.of())
                : file.spec()
                        .mount()
                        .call(
                                NameCall.SETATTR,
                                replacement.temporary(),
                                new Cancellation(),
                                () -> replacement.setAccess(like));
    }

    @Override
    public Mono<Void> close(boolean commit) {
        return close(commit, Mono.empty());
    }

    @Override
    public Mono<Void> closeAndCommitAfter(Function<Path, Mono<Void>> step) {
        return replacement == null
                ? Session.super.closeAndCommitAfter(step)
                : close(true, Mono.just(replacement.temporary()).flatMap(step));
    }

    private Mono<Void> close(boolean commit, Mono<Void> beforeCommit) {
        if (replacement != null && !commit) {
            return undoOpen();
        }
        Mount mount = file.spec().mount();
        Path path = location().path();
        Mono<Void> closed = Closing.close(file, replacement != null);
        if (replacement != null) {
            if (!replacement.onlyIfAbsent() && !file.spec().has(Mode.FRESH)) {
                closed = closed.then(mount.finish(NameCall.STAT, path, replacement::catchUp));
            }
            return Cleanup.onError(
                    closed.then(beforeCommit).then(mount.finish(NameCall.RENAME, path, replacement::commit)),
                    discard(replacement));
        }
        return file.spec().has(Mode.DELETE_ON_CLOSE)
                ? Cleanup.always(
                        closed,
                        mount.finish(
                                NameCall.DELETE,
                                path,
                                () -> file.spec().driver().namespace().deleteFile(path)))
                : closed;
    }

    /** Closes the file and, in mode {@code REPLACE}, removes the temporary file. It never removes the named file. */
    Mono<Void> undoOpen() {
        Mono<Void> closed = Closing.close(file, false);
        return replacement == null ? closed : Cleanup.always(closed, discard(replacement));
    }

    static Mono<Void> discard(Replacement replacement) {
        return replacement
                .place()
                .location()
                .mount()
                .finish(NameCall.DELETE, replacement.temporary(), replacement::discard);
    }
}
