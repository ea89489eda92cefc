package io.hintio.cli.copy;

import io.hintio.ParallelFile;
import io.hintio.core.ErrorClass;
import io.hintio.core.FileInfo;
import io.hintio.core.Info;
import io.hintio.core.Mode;
import java.util.List;
import java.util.function.LongConsumer;
import reactor.core.publisher.Mono;

/**
 * Copies one regular file of a tree. The copy has its source's access before it gets its name. The times are set last, so
 * the next run never takes a file whose copy was cut short for up to date.
 *
 * @param listed what the listing said about the source
 */
record FileCopy(Name source, FileInfo listed, Name target, Info hints, LongConsumer progress) {
    private static final int PRIVATE = 0600;
    private static final int ACCESS = 0777;

    /**
     * Makes the copy, in place of any regular file. Gives what it could not keep.
     *
     * @param hidden whether nobody else can enter the target's directory yet. The file is then created with its final
     *     mode, which spares a call.
     */
    Mono<List<String>> write(boolean hidden) {
        int permissions = PRIVATE | (hidden ? listed.permissions() & ACCESS : 0);
        Info creating = hints.with("file_perm", "0" + Integer.toOctalString(permissions));
        return source.withFile(
                        Mode.READ,
                        Contents.readAfresh(hints),
                        in -> target.withFile(Mode.WRITE.and(Mode.REPLACE, Mode.FRESH), creating, out -> fill(in, out)))
                .flatMap(lost -> Times.keep(listed, target, lost));
    }

    /**
     * Copies the bytes and the access. If the source has changed meanwhile, the copy may mix old and new bytes, so this
     * fails before the copy gets its name.
     */
    private Mono<List<String>> fill(ParallelFile in, ParallelFile out) {
        return Contents.copyKeepingHoles(in, out, progress)
                .then(source.attributes())
                .flatMap(now -> isAsListed(now.info())
                        ? out.setAccess(now)
                        : Mono.error(source.failure(ErrorClass.IO, "it changed while it was being copied")));
    }

    /**
     * Corrects the access to a copy whose content is up to date, and gives what it could not keep. It completes empty,
     * and does nothing, if that would also change a file that merely shares the copy's inode, as in a tree of
     * {@code cp -al}.
     */
    Mono<List<String>> correct(FileInfo copy) {
        return source.attributes()
                .filterWhen(wanted -> copy.links() > listed.links() && copy.links() > 1
                        ? target.attributes().map(wanted::sameAccessAs)
                        : Mono.just(true))
                .flatMap(target::setAccess);
    }

    private boolean isAsListed(FileInfo now) {
        return now.kind() == listed.kind()
                && now.size() == listed.size()
                && now.modified().equals(listed.modified());
    }
}
