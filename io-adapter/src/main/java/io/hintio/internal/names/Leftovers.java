package io.hintio.internal.names;

import io.hintio.core.Errno;
import io.hintio.core.FileInfo;
import io.hintio.core.HintIOException;
import io.hintio.core.internal.text.Logs;
import io.hintio.internal.mount.Caller;
import io.hintio.internal.mount.FileName;
import io.hintio.internal.mount.Mount;
import io.hintio.internal.mount.NameCall;
import io.hintio.internal.runtime.Failures;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.slf4j.Logger;

/**
 * Removes the temporary files that dead processes have left in a directory's tree, or beside a file.
 *
 * @param caller one that blocks
 */
public record Leftovers(NameOperations names, Trees trees, FileName target, Caller caller) {
    private static final Logger LOG = Logs.of(Leftovers.class);

    /** Writing one file must not take as long as listing a huge directory. */
    private static final int MOST_NAMES_BESIDE_A_FILE = 50_000;

    /** Clears up after the dead, and marks this process as alive. Only for a regular file, a free name or a directory. */
    public void begin(Presence presence) {
        FileInfo.Kind kind = kindOfTarget();
        if (kind == FileInfo.Kind.OTHER) {
            return;
        }
        Place place = names.placeBehindLinks(target, caller);
        boolean isTree = kind == FileInfo.Kind.DIRECTORY;
        // A tree is reached by the name that the caller gave, so that refuseLinksBelow covers these calls too.
        Path directory = isTree ? place.location().path() : place.location().directory();
        try {
            for (Presence.Marker marker : markers(about(place, directory), isTree)) {
                sweep(place, directory, marker);
            }
        } catch (HintIOException failure) {
            LOG.debug("Nothing is cleaned up for {}", target.text(), failure);
        }
        presence.begin(place, directory, isTree);
    }

    private FileInfo.Kind kindOfTarget() {
        try {
            return names.stat(target, caller).kind();
        } catch (HintIOException failure) {
            if (Failures.is(failure, Errno.ENOENT)) {
                return FileInfo.Kind.FILE;
            }
            throw failure;
        }
    }

    private List<Presence.Marker> markers(FileName directory, boolean isTree) {
        List<Presence.Marker> markers = new ArrayList<>();
        DirectoryReader reader = trees.open(trees.names(directory, caller));
        try {
            for (long seen = 0; !reader.isExhausted() && (isTree || seen < MOST_NAMES_BESIDE_A_FILE); ) {
                for (Path path : reader.read()) {
                    seen++;
                    Presence.Marker.at(path)
                            .filter(marker -> isTree || !marker.coversTree())
                            .ifPresent(markers::add);
                }
            }
        } finally {
            reader.close();
        }
        return markers;
    }

    /** The marker is removed last, so that a sweep which fails or is killed is made again. */
    private void sweep(Place place, Path directory, Presence.Marker marker) {
        Mount mount = place.location().mount();
        try {
            Presence.Held held = caller.call(mount, NameCall.LOCK, marker.path(), () -> marker.claim(place))
                    .orElse(null);
            if (held == null) {
                return;
            }
            try {
                temporaryFiles(about(place, directory), marker).forEach(file -> remove(about(place, file)));
            } catch (HintIOException failure) {
                throw Failures.after(
                        () -> mount.finishChange(NameCall.LOCK, marker.path(), held.lock()::close), failure);
            }
            mount.finishChange(NameCall.DELETE, marker.path(), held::remove);
        } catch (HintIOException failure) {
            LOG.debug("{} stays", marker.path(), failure);
        }
    }

    private List<Path> temporaryFiles(FileName directory, Presence.Marker marker) {
        List<Path> found = new ArrayList<>();
        Consumer<Path> consider = path -> {
            if (TemporaryNames.isWrittenBy(marker.writer(), path)) {
                found.add(path);
            }
        };
        if (marker.coversTree()) {
            trees.run(trees.walk(directory, skipped -> {}, caller), entry -> consider.accept(entry.path()), caller);
        } else {
            trees.run(trees.names(directory, caller), consider, caller);
        }
        return found;
    }

    private void remove(FileName file) {
        try {
            names.delete(file, caller);
        } catch (HintIOException failure) {
            if (!Failures.is(failure, Errno.ENOENT)) {
                throw failure;
            }
        }
    }

    private FileName about(Place place, Path path) {
        return target.resolvedTo(path, place.location().fileSystem().name());
    }
}
