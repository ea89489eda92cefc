package io.hintio.internal.open;

import io.hintio.core.ErrorClass;
import io.hintio.core.FileAttributes;
import io.hintio.core.HintIOException;
import io.hintio.core.Hints;
import io.hintio.internal.collective.Team;
import io.hintio.internal.file.OpenFile;
import io.hintio.internal.mount.Location;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import reactor.core.publisher.Mono;

/** An open file together with what its sync and close mean beyond one descriptor. Layers above may wrap one. */
public interface Session {
    OpenFile file();

    default Location location() {
        return file().spec().location();
    }

    /** Every hint, with what became of it on this file. */
    Hints hints();

    /** The ranks that share the file, unless this one opened it alone. */
    default Optional<Team> team() {
        return Optional.empty();
    }

    Mono<Void> sync();

    /** Sets who may use the temporary file of mode {@code FRESH}, and gives what could not be kept. */
    default Mono<List<String>> setAccess(FileAttributes like) {
        return Mono.error(
                new HintIOException(ErrorClass.AMODE, "it needs a file that was opened alone, in mode FRESH"));
    }

    /**
     * Subscribed once and never cancelled. Frees the descriptors whatever else fails.
     *
     * @param commit false if the work was given up, so that a replacement must not take effect
     */
    Mono<Void> close(boolean commit);

    /** As {@code close(true)}, with a step on the closed content whose failure keeps a replacement from taking effect. */
    default Mono<Void> closeAndCommitAfter(Function<Path, Mono<Void>> step) {
        return close(true).then(Mono.defer(() -> step.apply(location().path())));
    }
}
