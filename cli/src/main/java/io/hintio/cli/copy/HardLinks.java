package io.hintio.cli.copy;

import io.hintio.cli.copy.Observer.Outcome;
import io.hintio.core.ErrorClass;
import io.hintio.core.FileInfo;
import io.hintio.core.HintIOException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** Copies a file with several names once, and makes its other names hard links to that copy. */
final class HardLinks {
    private final Observer observer;

    /** For each file, the copy that its next name can be linked to. Each is locked while one of its names is made. */
    private final Map<Inode, AtomicReference<@Nullable Name>> copies = new ConcurrentHashMap<>();

    /** The size and the time tell a file from a deleted one whose number it has taken over. */
    private record Inode(FileInfo.Identity identity, long size, Instant modified) {}

    HardLinks(Observer observer) {
        this.observer = observer;
    }

    /** Links the target to an earlier copy of the entry, or else runs {@code copy}. */
    void linkOr(Runnable copy, Name source, FileInfo entry, Name target) {
        if (entry.links() == 1) {
            copy.run();
            return;
        }
        AtomicReference<@Nullable Name> latest = copies.computeIfAbsent(
                new Inode(entry.identity(), entry.size(), entry.modified()), inode -> new AtomicReference<>());
        synchronized (latest) {
            Name earlier = latest.get();
            if (earlier != null && Errors.attempt(() -> observer.count(link(target, earlier)))) {
                return;
            }
            copy.run();
            latest.set(target);
            if (earlier != null) {
                observer.lost(source.toString(), List.of("its hard link to " + earlier));
            }
        }
    }

    private static Outcome link(Name target, Name earlier) {
        try {
            target.createLink(earlier);
        } catch (HintIOException failure) {
            if (failure.errorClass() != ErrorClass.FILE_EXISTS) {
                throw failure;
            }
            FileInfo inTheWay = target.lstat();
            if (inTheWay.identity().equals(earlier.lstat().identity())) {
                return Outcome.UP_TO_DATE;
            }
            target.remove(inTheWay);
            target.createLink(earlier);
        }
        return Outcome.COPIED_LINK;
    }
}
