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
 * Copies one regular file of a tree, with its permissions and times. The times are set last, once the whole copy has
 * its name. So the next run never takes a file whose copy was cut short for up to date.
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
     * @param keptAtCreation the permissions that the umask is known to leave unchanged on new files of this directory.
     *     For those, the calls that check and set the permissions are skipped.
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
     * Copies over a regular file. {@code REPLACE} refuses a read-only file, and it gives the new content the old file's
     * permissions, which may admit more readers than the source's do. So the old file's permissions are adjusted for
     * the open, and restored right after it. If this user may not change them, the open is tried anyway.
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

    /**
     * Gives the copy the source's permissions. Owners are not copied, so the setuid or setgid bit is dropped if the
     * owner or group differs: the program would otherwise run with the rights of whoever copied it.
     */
    Mono<Void> matchPermissions(FileInfo copy) {
        int wanted = listed.permissions()
                & ~(copy.owner().equals(listed.owner()) ? 0 : SET_USER)
                & ~(copy.group().equals(listed.group()) ? 0 : SET_GROUP);
        return copy.permissions() == wanted ? Mono.empty() : target.setPermissions(wanted);
    }

    private Mono<Void> write(Mono<Void> afterOpen) {
        // The owner may read the new file at first, because a driver may have to open it again to set its times.
        int permissions = (listed.permissions() & ACCESS) | OWNER_READ;
        Info creating = hints.with("file_perm", "0" + Integer.toOctalString(permissions));
        return source.withFile(
                        Mode.READ,
                        hints,
                        in -> target.withFile(
                                Mode.WRITE.and(Mode.REPLACE), creating, out -> afterOpen.then(fill(in, out))))
                .then(target.setTimes(listed.modified(), listed.accessed()));
    }

    /**
     * Copies the bytes. If the source has changed meanwhile, the copy may mix old and new bytes, so this fails before
     * the copy gets its name.
     */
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
