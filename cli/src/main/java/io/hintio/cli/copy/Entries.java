package io.hintio.cli.copy;

import io.hintio.cli.copy.Observer.Outcome;
import io.hintio.core.ErrorClass;
import io.hintio.core.FileAttributes;
import io.hintio.core.FileInfo;
import io.hintio.core.FileInfo.Kind;
import io.hintio.core.HintIOException;
import io.hintio.core.Info;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Semaphore;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Copies one entry of a tree at a call. A failure goes to the observer, and is never thrown. Any thread may use it. */
final class Entries {
    /** Each large file fills buffers for read-ahead and write-behind, and a few are enough to fill a network. */
    private static final int LARGE_FILES_AT_ONCE = 6;

    private static final long LARGE_BYTES = 512 << 10;

    private final Semaphore largeFiles = new Semaphore(LARGE_FILES_AT_ONCE);
    private final Tops tops;
    private final Info hints;
    private final Observer observer;
    private final Halt halt;
    private final HardLinks hardLinks;

    Entries(Tops tops, Info hints, Observer observer, Halt halt) {
        this.tops = tops;
        this.hints = hints;
        this.observer = observer;
        this.halt = halt;
        this.hardLinks = new HardLinks(observer);
    }

    /**
     * Gives an entry's attributes as its server has them. Those of a listing may come from the client's cache, and then
     * miss what another host has written.
     */
    void examine(Directory parent, Path entry, Consumer<FileAttributes> then) {
        Name source = parent.source.entryLike(entry);
        reporting(parent, source, () -> then.accept(source.attributes()));
    }

    /** Copies anything but a directory. */
    void copy(Directory parent, FileAttributes original) {
        FileInfo entry = original.info();
        Name source = parent.source.entryLike(entry.path());
        Name target = parent.target.entryLike(entry.path());
        reporting(parent, source, () -> {
            switch (entry.kind()) {
                case FILE -> hardLinks.linkOr(() -> copyFile(parent, source, original, target), source, entry, target);
                case LINK -> hardLinks.linkOr(() -> copyLink(parent, source, original, target), source, entry, target);
                default -> throw source.failure(ErrorClass.BAD_FILE, "a pipe, a socket or a device is not copied");
            }
        });
    }

    /** Makes a subdirectory, or reopens the one that is there. Gives null if that fails. */
    @Nullable
    Directory prepare(Directory parent, FileInfo entry) {
        Name source = parent.source.entryLike(entry.path());
        Name target = parent.target.entryLike(entry.path());
        try {
            halt.check();
            boolean isNew = makeOrReopen(source, entry, target, existing(parent, target));
            return new Directory(parent, source, entry, target, parent.pathOf(entry), isNew);
        } catch (RuntimeException | Error failure) {
            report(parent, source, failure);
            return null;
        }
    }

    void list(Directory directory, Consumer<Path> each) {
        reporting(directory.parent, directory.source, () -> tops.crew().listShare(directory, each));
    }

    void finish(Directory directory) {
        Name source = directory.source;
        reporting(
                directory.parent,
                source,
                () -> note(source, Directories.finish(source, directory.before, directory.target)));
    }

    private static Optional<FileAttributes> existing(Directory parent, Name target) {
        return parent.isNew ? Optional.empty() : Errors.unlessMissing(target::attributes);
    }

    /** Gives whether the directory is new. */
    private boolean makeOrReopen(Name source, FileInfo entry, Name target, Optional<FileAttributes> present) {
        Optional<FileInfo> old = present.map(FileAttributes::info);
        if (tops.meetAt(entry, old)) {
            throw source.failure(ErrorClass.ARG, "the source and the target meet here");
        }
        if (old.isPresent() && old.get().kind() == Kind.DIRECTORY) {
            Directories.reopen(source, target, present.orElseThrow());
            return false;
        }
        try {
            old.ifPresent(other -> Errors.unlessMissing(() -> {
                target.remove(other);
                return other;
            }));
            target.createDirectory(Directories.OWNER_ONLY);
        } catch (HintIOException failure) {
            // Another rank may be doing the same, so a failure counts only if no directory is there in the end.
            if (Errors.ifPossible(target::lstat).map(FileInfo::kind).orElse(null) != Kind.DIRECTORY) {
                throw failure;
            }
            return false;
        }
        observer.count(Outcome.CREATED_DIRECTORY);
        return true;
    }

    private void copyFile(Directory parent, Name source, FileAttributes original, Name target) {
        FileInfo entry = original.info();
        FileCopy copy = new FileCopy(source, entry, target, hints, this::advance);
        FileAttributes present = existing(parent, target).orElse(null);
        // A file's size and time do not tell whether it has a partner copy.
        List<String> lost = present != null && hasSameContent(present.info(), entry) && !target.hasPartnerCopy(hints)
                ? copy.correct(present, original)
                : null;
        if (lost != null) {
            observer.count(Outcome.UP_TO_DATE);
            note(source, lost);
            return;
        }
        observer.expect(entry.size());
        int permits = entry.size() > LARGE_BYTES ? 1 : 0;
        largeFiles.acquireUninterruptibly(permits);
        try {
            halt.check();
            if (present != null && present.info().kind() != Kind.FILE) {
                target.remove(present.info());
            }
            lost = parent.isNew ? copy.writeUnseen(parent.rightAtCreation) : copy.write();
        } finally {
            largeFiles.release(permits);
        }
        observer.copiedFile(entry.size());
        note(source, lost);
    }

    private boolean hasSameContent(FileInfo copy, FileInfo original) {
        return copy.kind() == Kind.FILE
                && copy.size() == original.size()
                && tops.times().same(copy.modified(), original.modified());
    }

    private void advance(long bytes) {
        halt.check();
        observer.advance(bytes);
    }

    private void copyLink(Directory parent, Name source, FileAttributes original, Name target) {
        FileInfo entry = original.info();
        FileInfo old = existing(parent, target).map(FileAttributes::info).orElse(null);
        Path content = source.readLink();
        boolean same = old != null && old.kind() == Kind.LINK && content.equals(target.readLink());
        if (!same) {
            if (old != null) {
                target.remove(old);
            }
            target.createSymbolicLink(content);
        }
        List<String> lost = target.setAccess(original);
        boolean sameTime = same && old != null && tops.times().same(old.modified(), entry.modified());
        note(source, sameTime ? lost : Times.keep(entry, target, lost));
        observer.count(same ? Outcome.UP_TO_DATE : Outcome.COPIED_LINK);
    }

    private void note(Name source, List<String> lost) {
        if (!lost.isEmpty()) {
            observer.lost(source.toString(), lost);
        }
    }

    private void reporting(@Nullable Directory parent, Name source, Runnable work) {
        try {
            halt.check();
            work.run();
        } catch (RuntimeException | Error failure) {
            report(parent, source, failure);
        }
    }

    /**
     * An entry that has left its directory since it was listed is no failure, and neither is work that was halted. If the
     * directory itself has gone, its entries may still exist elsewhere, so that is one.
     */
    private void report(@Nullable Directory parent, Name source, Throwable failure) {
        if (halt.isRequested()) {
            return;
        }
        boolean vanished = Errors.isMissing(failure)
                && Errors.ifPossible(source::find).filter(Optional::isEmpty).isPresent();
        if (!vanished || parent == null) {
            observer.failed(failure);
        } else if (parent.sourceIsAtItsName()) {
            observer.count(Outcome.VANISHED);
        } else if (!parent.foundMoved.getAndSet(true)) {
            observer.failed(parent.source.failure(
                    ErrorClass.NO_SUCH_FILE, "it was moved or deleted while it was being copied"));
        }
    }
}
