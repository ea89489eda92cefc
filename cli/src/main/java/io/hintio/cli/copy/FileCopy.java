package io.hintio.cli.copy;

import io.hintio.ParallelFile;
import io.hintio.core.ErrorClass;
import io.hintio.core.FileInfo;
import io.hintio.core.Info;
import io.hintio.core.Mode;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.LongConsumer;
import reactor.core.publisher.Mono;

/**
 * Copies one regular file of a tree, with its permissions and times. The time is set only once the whole file has its
 * name, so the next run makes up for one that was cut short.
 *
 * @param listed what the listing said about the source
 */
record FileCopy(Name source, FileInfo listed, Name target, Info hints, LongConsumer progress) {
    private static final int SET_USER = 04000;
    private static final int SET_GROUP = 02000;
    private static final int OWNER_READ = 0400;
    private static final int OWNER_WRITE = 0200;
    private static final int NOT_OWNER = 0077;
    private static final int ACCESS = 0777;

    /**
     * Copies to a name that is free.
     *
     * @param keptAtCreation the permissions that new files of this directory are known to get as asked, despite the
     *     umask, which spares the calls that check and set them
     */
    Mono<Void> create(Set<Integer> keptAtCreation) {
        int asked = listed.permissions();
        return write(Mono.empty())
                .then(Mono.defer(() -> keptAtCreation.contains(asked)
                        ? Mono.empty()
                        : target.lstat().flatMap(copy -> {
                            if (copy.permissions() == asked) {
                                keptAtCreation.add(asked);
                            }
                            return matchPermissions(copy);
                        })));
    }

    /**
     * Copies over a regular file. {@code REPLACE} refuses a read-only file, and gives the new bytes the old file's
     * permissions, which may let in more readers than the source does. So the old file has other permissions for the
     * moment of the open. If this user may not change them, the open decides.
     */
    Mono<Void> replace(FileInfo old) {
        int atOpen = (old.permissions() & (listed.permissions() | ~NOT_OWNER)) | OWNER_WRITE | OWNER_READ;
        Mono<Void> written = write(Mono.empty());
        if (atOpen != old.permissions()) {
            AtomicBoolean changed = new AtomicBoolean();
            Mono<Void> restore = Mono.defer(
                    () -> changed.getAndSet(false) ? target.setPermissions(old.permissions()) : Mono.empty());
            written = target.setPermissions(atOpen)
                    .doOnSuccess(done -> changed.set(true))
                    .onErrorComplete()
                    .then(write(restore))
                    .onErrorResume(failure -> restore.onErrorComplete().then(Mono.error(failure)));
        }
        return written.then(target.lstat()).flatMap(this::matchPermissions);
    }

    /** Owners are not copied, and a program must not come to run with the rights of whoever copied it. */
    Mono<Void> matchPermissions(FileInfo copy) {
        int wanted = listed.permissions()
                & ~(copy.owner().equals(listed.owner()) ? 0 : SET_USER)
                & ~(copy.group().equals(listed.group()) ? 0 : SET_GROUP);
        return copy.permissions() == wanted ? Mono.empty() : target.setPermissions(wanted);
    }

    private Mono<Void> write(Mono<Void> afterOpen) {
        // A driver may have to open the file again to set its times.
        int permissions = (listed.permissions() & ACCESS) | OWNER_READ;
        Info creating = hints.with("file_perm", "0" + Integer.toOctalString(permissions));
        return source.withFile(
                        Mode.READ,
                        hints,
                        in -> target.withFile(
                                Mode.WRITE.and(Mode.REPLACE), creating, out -> afterOpen.then(fill(in, out))))
                .then(target.setTimes(listed.modified(), listed.accessed()));
    }

    /** A file that was written to meanwhile could be torn, so it fails before it gets its name. */
    private Mono<Void> fill(ParallelFile in, ParallelFile out) {
        return Contents.copyKeepingHoles(in, out, progress)
                .then(source.lstat())
                .flatMap(now -> isAsListed(now)
                        ? Mono.empty()
                        : Mono.error(source.failure(ErrorClass.IO, "it changed while it was being copied")));
    }

    private boolean isAsListed(FileInfo now) {
        return now.kind() == listed.kind()
                && now.size() == listed.size()
                && now.modified().equals(listed.modified());
    }
}
