package io.hintio.internal.open;

import io.hintio.core.Hints;
import io.hintio.core.Info;
import io.hintio.core.Mode;
import io.hintio.core.internal.hints.FileFacts;
import io.hintio.internal.file.Closing;
import io.hintio.internal.file.Controls;
import io.hintio.internal.file.FileSpec;
import io.hintio.internal.file.OpenFile;
import io.hintio.internal.mount.Location;
import io.hintio.internal.mount.StartedDriver;
import io.hintio.internal.runtime.BlockingPool;
import io.hintio.internal.runtime.Cleanup;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;

/** A file that one rank opened as if it were alone. In a group, that rank is the one which looks after the name. */
final class SoloSession implements Session {
    private final OpenFile file;
    private final Location location;
    private final Info layout;
    private final @Nullable Replacement replacement;

    SoloSession(OpenFile file, Location location, Info layout, @Nullable Replacement replacement) {
        this.file = file;
        this.location = location;
        this.layout = layout;
        this.replacement = replacement;
    }

    @Override
    public OpenFile file() {
        return file;
    }

    @Override
    public Location location() {
        return location;
    }

    @Override
    public Hints hints() {
        return report(file, layout, List.of());
    }

    static Hints report(OpenFile file, Info actual, List<String> warnings) {
        FileSpec spec = file.spec();
        return file.hints()
                .report(new FileFacts(
                        spec.driver().name(),
                        spec.fileSystem().name(),
                        spec.volume().type(),
                        spec.modes(),
                        spec.ranks(),
                        file.refused(),
                        spec.name().length() > Info.MAX_VALUE_LENGTH ? actual : actual.with("filename", spec.name()),
                        warnings));
    }

    Info layout() {
        return layout;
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
        BlockingPool pool = file.resources().blocking();
        StartedDriver driver = file.spec().driver();
        Mono<Void> closed = Closing.close(file, commit && replacement != null);
        if (replacement != null) {
            Mono<Void> discard = pool.run(() -> replacement.discard(driver));
            return commit
                    ? Cleanup.onError(
                            closed.then(beforeCommit).then(pool.run(() -> replacement.commit(driver))), discard)
                    : Cleanup.always(closed, discard);
        }
        return file.spec().has(Mode.DELETE_ON_CLOSE)
                ? Cleanup.always(closed, pool.run(() -> driver.backend().delete(location.path())))
                : closed;
    }
}
