package io.hintio.cli.copy;

import io.hintio.cli.copy.Observer.Outcome;
import io.hintio.core.ErrorClass;
import io.hintio.core.FileInfo;
import io.hintio.group.Group;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The top directories of a tree copy, and what is learned from them before it begins.
 *
 * @param isNew whether the target was missing when this rank looked
 * @param times how finely the target keeps times
 */
record Tops(FileInfo source, FileInfo target, boolean isNew, TimeStep times, Crew crew) {
    /** Checks the two directories, and makes the target. Collective. */
    static Tops prepare(@Nullable Group job, Halt halt, Name source, Name target, Observer observer) {
        FileInfo top = directoryAt(source);
        Nesting.refuse(source, top, target);
        FileInfo old = Errors.unlessMissing(() -> directoryAt(target)).orElse(null);
        if (old == null) {
            target.createDirectories(Directories.OWNER_ONLY);
        } else {
            Directories.reopen(source.itself(), target.itself(), target.itself().attributes());
        }
        source.refuseLinksBelow();
        target.refuseLinksBelow();

        Crew crew = Crew.form(job, halt, source, target);
        if (crew.gather(Boolean.toString(old == null)).contains("true") && crew.isLeader()) {
            observer.count(Outcome.CREATED_DIRECTORY);
        }
        TimeStep own = old != null && crew.isLeader() ? TimeStep.measure(target.itself(), old) : TimeStep.EXACT;
        long leadersNanos =
                Long.parseLong(crew.gather(Long.toString(own.step().toNanos())).get(0));
        return new Tops(top, target.stat(), old == null, new TimeStep(Duration.ofNanos(leadersNanos)), crew);
    }

    private static FileInfo directoryAt(Name name) {
        FileInfo found = name.stat();
        if (found.kind() != FileInfo.Kind.DIRECTORY) {
            throw name.failure(ErrorClass.BAD_FILE, "it is not a directory");
        }
        return found;
    }

    /**
     * Whether a directory of the source is the target's top, or its place in the target is the source's top. A bind
     * mount can nest one tree in the other in a way that {@link Nesting} cannot see. Seen through another client of the
     * same storage, such as the cephfs driver beside a mount, a directory has another device number. So the same inode
     * number and access time count too.
     */
    boolean meetAt(FileInfo directory, Optional<FileInfo> inTarget) {
        return directory.identity().equals(target.identity())
                || (directory.identity().inode() == target.identity().inode()
                        && directory.accessed().equals(target.accessed()))
                || inTarget.filter(found -> found.identity().equals(source.identity()))
                        .isPresent();
    }
}
